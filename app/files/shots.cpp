#include "app/files/shots.h"

#include <QFileInfo>
#include <QHash>

#include "app/files/format_names.h"

namespace warpshop {
namespace {

bool may_be_twin(const QString& path) { return twin_extensions().contains(QFileInfo(path).suffix().toLower()); }

QString find_beside(const QString& picture, const QStringList& extensions) {
    const QString stem = stem_of(picture) + '.';
    for (const QString& extension : extensions) {
        for (const QString& path : {stem + extension.toUpper(), stem + extension}) {
            if (QFileInfo::exists(path)) return path;
        }
    }
    return {};
}

}  // namespace

QList<ShotFiles> shots_among(const QStringList& pictures) {
    QList<ShotFiles> shots;
    // By stem, the places of those that still lack the other file.
    QHash<QString, qsizetype> lone_raws;
    QHash<QString, qsizetype> lone_twins;
    for (const QString& path : pictures) {
        const bool is_raw = is_named_as_raw(path);
        if (is_raw || may_be_twin(path)) {
            const QString stem = stem_of(path);
            if (auto& others = is_raw ? lone_twins : lone_raws; others.contains(stem)) {
                shots[others.take(stem)].insert(is_raw ? 0 : 1, path);
                continue;
            }
            (is_raw ? lone_raws : lone_twins).insert(stem, shots.size());
        }
        shots += ShotFiles{path};
    }
    return shots;
}

ShotFiles shot_of(const QString& picture) {
    const QString other = is_named_as_raw(picture) ? find_beside(picture, twin_extensions())
                          : may_be_twin(picture)   ? find_beside(picture, raw_extensions())
                                                   : QString();
    return other.isEmpty() ? ShotFiles{picture} : ShotFiles{picture, other};
}

QString stem_of(const QString& path) {
    const QString extension = QFileInfo(path).suffix();
    return extension.isEmpty() ? path : path.chopped(extension.size() + 1);
}

bool shares_stem_sidecar(const QString& picture) {
    // IMG.CR2.xmp is not that of IMG.CR2.jpg.
    if (QFileInfo(stem_of(picture)).isFile()) return false;
    return is_named_as_raw(picture) || may_be_twin(picture) || find_beside(picture, raw_extensions()).isEmpty();
}

}  // namespace warpshop
