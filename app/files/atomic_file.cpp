#include "app/files/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QSaveFile>
#include <QUuid>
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

/// Where a write lands, which a symbolic link decides even if it leads nowhere.
QFileInfo target_of(const QString& path) {
    QFileInfo file(path);
    constexpr int most_links = 40;
    for (int link = 0; link < most_links && file.isSymLink(); ++link) file.setFile(file.symLinkTarget());
    return file;
}

void check_place(const QString& path) {
    if (is_undecodable(path)) throw Error("its name is not UTF-8");
    const QFileInfo file(path);
    if (file.isDir()) throw Error("it is a folder");
    if (file.exists() && !file.isFile()) return;
    if (file.exists() && !file.isWritable()) throw Error("the file is read-only");
    if (access(QFile::encodeName(target_of(path).absolutePath() + '/').constData(), W_OK | X_OK) == 0) return;
    throw Error(errno == ENOENT ? "its folder does not exist"
                                : "its folder cannot be written to: " + qt_error_string(errno).toStdString());
}

/// In one step, so that of two programs which want the same name one fails.
void move_unless_taken(const QString& from, const QString& to) {
    const QByteArray source = QFile::encodeName(from);
    const QByteArray target = QFile::encodeName(to);
    if (renameat2(AT_FDCWD, source.constData(), AT_FDCWD, target.constData(), RENAME_NOREPLACE) == 0) return;
    // Network file systems lack that flag, and some of them links as well.
    int failure = errno;
    if (failure == EINVAL) failure = link(source.constData(), target.constData()) == 0 ? 0 : errno;
    if (failure != 0 && failure != EEXIST)
        failure = QFile::exists(to) ? EEXIST : rename(source.constData(), target.constData()) == 0 ? 0 : errno;
    unlink(source.constData());
    if (failure == EEXIST) throw Error("another file of that name has appeared, and is not replaced");
    if (failure != 0) throw Error(qt_error_string(failure).toStdString());
}

FileVersion replace_file(const QString& path, const std::function<void(QIODevice&)>& write,
                         const std::optional<FileVersion>& replaced) {
    check_place(path);
    struct stat old {};
    const bool exists = stat(QFile::encodeName(path).constData(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        write_stream(path, write);
        return FileVersion::at(path);
    }

    const bool must_be_new = replaced && !replaced->exists();
    const QFileInfo target = target_of(path);
    QSaveFile file(must_be_new ? target.dir().filePath(".warpshop-" + QUuid::createUuid().toString(QUuid::Id128))
                               : path);
    check(file.open(QIODevice::WriteOnly), file);
    // Only root may keep another's ownership; anyone may keep a group that they are in.
    if (exists && fchown(file.handle(), old.st_uid, old.st_gid) != 0) {
        std::ignore = fchown(file.handle(), static_cast<uid_t>(-1), old.st_gid);
    }
    write(file);
    // commit() heeds neither its last flush nor its sync, which is where a full disk often shows.
    check_written(file.error() == QFile::NoError && file.flush());
    check_written(fsync(file.handle()) == 0 || errno == EINVAL);
    if (const FileVersion now = FileVersion::at(path); replaced && !must_be_new && now.exists() && now != *replaced) {
        throw Error("another program has changed it meanwhile, and it is not replaced");
    }
    check(file.commit(), file);
    if (must_be_new) move_unless_taken(file.fileName(), target.absoluteFilePath());
    return FileVersion::at(path);
}

}  // namespace

void write_all(QIODevice& file, QByteArrayView bytes) {
    check_written(bytes.isEmpty() || file.write(bytes.data(), bytes.size()) == bytes.size());
}

FileVersion write_atomically(const QString& path, const std::function<void(QIODevice&)>& write,
                             const std::optional<FileVersion>& replaced) {
    // A limit on file size is then a failed write, and not the end of the program.
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    return naming_file("save", path, [&] { return replace_file(disk_path(path), write, replaced); });
}

FileVersion write_atomically(const QString& path, const QByteArray& bytes, const std::optional<FileVersion>& replaced) {
    return write_atomically(
        path, [&](QIODevice& file) { write_all(file, bytes); }, replaced);
}

void remove_file(const QString& path) {
    if (QFile file(path); file.exists() && !file.remove())
        throw Error(QString("cannot remove %1: %2").arg(path, file.errorString()).toStdString());
}

void check_writable(const QString& path) {
    naming_file("save", path, [&] { check_place(disk_path(path)); });
}

}  // namespace warpshop
