#include "app/files/file_version.h"

#include <sys/stat.h>

#include <QFile>
#include <filesystem>

namespace warpshop {
namespace {

FileVersion version_of(const struct stat& status) {
    return {status.st_ino, status.st_size, status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

}  // namespace

FileVersion FileVersion::at(const QString& path) {
    struct stat status {};
    return stat(QFile::encodeName(path).constData(), &status) == 0 ? version_of(status) : FileVersion();
}

FileVersion FileVersion::of_open_file(int descriptor) {
    struct stat status {};
    return fstat(descriptor, &status) == 0 ? version_of(status) : FileVersion();
}

bool is_same_file(const QString& first, const QString& second) {
    const auto place = [](const QString& path) {
        std::error_code ignored;
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path.toStdString(), ignored), ignored);
    };
    return !first.isEmpty() && !second.isEmpty() && !place(first).empty() && place(first) == place(second);
}

QString decoded_name(std::string_view name) {
    QString text = QString::fromUtf8(name);
    if (text.toStdString() == name) return text;
    text.clear();
    for (const char byte : name) {
        const auto code = static_cast<uchar>(byte);
        text += code < 0x80 ? QString(QChar(code)) : QChar(QChar::ReplacementCharacter) + QString::number(code, 16);
    }
    return text;
}

bool is_undecodable(const QString& path) { return path.contains(QChar::ReplacementCharacter) && !QFile::exists(path); }

}  // namespace warpshop
