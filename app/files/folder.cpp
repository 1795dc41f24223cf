#include "app/files/folder.h"

#include <QCollator>
#include <QDir>
#include <algorithm>
#include <filesystem>

#include "app/files/file_version.h"
#include "app/files/format.h"

namespace warpshop {
namespace {

/// Qt's own listing would leave out a name that is not UTF-8, unseen.
template <class IsWanted>
QStringList entries_in(const QString& folder, const IsWanted& is_wanted) {
    QStringList paths;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.toStdString(), error), end; entry != end;
         entry.increment(error)) {
        const QFileInfo file(QDir(folder).filePath(decoded_name(entry->path().filename().string())));
        if (!file.fileName().startsWith('.') && is_wanted(file)) paths += file.filePath();
    }
    // The C locale cannot sort by numbers.
    QCollator order{QLocale(QLocale::English)};
    order.setNumericMode(true);
    std::sort(paths.begin(), paths.end(), order);
    return paths;
}

}  // namespace

QStringList pictures_in(const QString& folder) {
    return entries_in(folder, [extensions = openable_extensions()](const QFileInfo& file) {
        return extensions.contains(file.suffix(), Qt::CaseInsensitive) && !file.isDir();
    });
}

QStringList folders_in(const QString& folder) {
    return entries_in(folder, [](const QFileInfo& file) { return file.isDir() && !file.isSymLink(); });
}

QStringList pictures_among(const QStringList& paths) {
    QStringList pictures;
    for (const QString& path : paths) {
        const QFileInfo file(path);
        pictures += file.isDir() ? pictures_in(file.absoluteFilePath()) : QStringList(file.absoluteFilePath());
    }
    pictures.removeDuplicates();
    return pictures;
}

}  // namespace warpshop
