#include "app/recipe/versions.h"

#include <QDir>
#include <QUrl>

#include "app/recipe/assets.h"
#include "gpu/core/error.h"

namespace warpshop {

QMultiMap<QString, Version> versions_in(const QString& folder) {
    QMultiMap<QString, Version> versions;
    const QDir place(folder);
    // A later one of the same key goes first.
    for (const QString& file :
         place.entryList({'*' + QString(version_ending)}, QDir::Files | QDir::Hidden, QDir::Name | QDir::Reversed)) {
        const QString both = file.chopped(version_ending.size());
        versions.insert(both.section('.', 0, -2),
                        {QUrl::fromPercentEncoding(both.section('.', -1).toUtf8()), place.filePath(file)});
    }
    return versions;
}

QList<Version> versions_of(const QString& picture) {
    const QFileInfo file(picture);
    return versions_in(file.path()).values(file.fileName());
}

Version version_named(const QString& picture, const QString& name) {
    constexpr qsizetype longest = 40;
    const QString words = name.simplified();
    if (words.isEmpty() || words.size() > longest)
        throw UsageError("a version needs a name of 1 to " + std::to_string(longest) + " characters");
    return {words, picture + '.' + QString(words).replace("%", "%25").replace("/", "%2F").replace(".", "%2E") +
                       version_ending};
}

void keep_version(const QString& picture, const QString& name, const Fingerprint& fingerprint, const Stack& stack) {
    const QFileInfo file(picture);
    save_recipe(version_named(picture, name).path,
                {file.absoluteFilePath(), fingerprint, with_overlays_in(file.path(), stack)});
}

}  // namespace warpshop
