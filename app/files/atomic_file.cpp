#include "app/files/atomic_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>
#include <cerrno>
#include <csignal>

#include "app/files/file_error.h"

namespace warpshop {
namespace {

void check(bool succeeded, const QIODevice& file) {
    if (!succeeded) throw Error(file.errorString().toStdString());
}

/// Qt gives no cause for a write that succeeds in part.
void check_written(bool succeeded) {
    if (!succeeded) throw Error(qt_error_string(errno).toStdString());
}

/// A pipe or a device has no old bytes to protect, and must not be replaced by a file.
void write_stream(const QString& path, const std::function<void(QIODevice&)>& write) {
    QFile file(path);
    check(file.open(QIODevice::WriteOnly), file);
    write(file);
    check_written(file.error() == QFile::NoError && file.flush());
}

void replace_file(const QString& path, const std::function<void(QIODevice&)>& write) {
    struct stat old {};
    const bool exists = stat(QFile::encodeName(path).constData(), &old) == 0;
    if (exists && S_ISDIR(old.st_mode)) throw Error("it is a folder");
    if (exists && !S_ISREG(old.st_mode)) return write_stream(path, write);
    if (exists && !QFileInfo(path).isWritable()) throw Error("the file is read-only");

    QSaveFile file(path);
    check(file.open(QIODevice::WriteOnly), file);
    // Only root may keep another's ownership; anyone may keep a group that they are in.
    if (exists && fchown(file.handle(), old.st_uid, old.st_gid) != 0) {
        std::ignore = fchown(file.handle(), static_cast<uid_t>(-1), old.st_gid);
    }
    write(file);
    // commit() heeds neither its last flush nor its sync, which is where a full disk often shows.
    check_written(file.error() == QFile::NoError && file.flush());
    check_written(fsync(file.handle()) == 0 || errno == EINVAL);
    check(file.commit(), file);
}

}  // namespace

void write_all(QIODevice& file, QByteArrayView bytes) {
    check_written(bytes.isEmpty() || file.write(bytes.data(), bytes.size()) == bytes.size());
}

void write_atomically(const QString& path, const std::function<void(QIODevice&)>& write) {
    // A limit on file size is then a failed write, and not the end of the program.
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    naming_file("save", path, [&] { replace_file(disk_path(path), write); });
}

void write_atomically(const QString& path, const QByteArray& bytes) {
    write_atomically(path, [&](QIODevice& file) { write_all(file, bytes); });
}

}  // namespace warpshop
