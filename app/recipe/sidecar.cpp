#include "app/recipe/sidecar.h"

#include <QFile>
#include <QFileInfo>

#include "app/files/atomic_file.h"
#include "app/recipe/assets.h"
#include "gpu/core/error.h"

namespace warpshop {

QString sidecar_path(const QString& picture) { return picture + sidecar_ending; }

Sidecar new_sidecar(const QString& picture) { return {picture, sidecar_path(picture)}; }

Sidecar write_sidecar(const Sidecar& old, const Fingerprint& fingerprint, const Stack& stack) {
    const Recipe recipe{QFileInfo(old.picture).fileName(), fingerprint,
                        with_overlays_in(QFileInfo(old.picture).absolutePath(), stack)};
    const QString home = sidecar_path(old.picture);
    const QByteArray json = format_recipe(recipe, real_folder(home));
    if (home != old.path && QFileInfo::exists(home)) set_aside(new_sidecar(old.picture));
    const FileVersion version = write_atomically(home, json, home == old.path ? old.version : FileVersion());
    if (home != old.path && FileVersion::at(old.path) == old.version) QFile::remove(old.path);
    return {old.picture, home, version, recipe};
}

Sidecar remove_sidecar(const Sidecar& old) {
    const FileVersion there = FileVersion::at(old.path);
    if (there.exists() && there != old.version) throw Error("another program has changed " + old.path.toStdString());
    remove_file(old.path);
    return new_sidecar(old.picture);
}

QString set_aside(const Sidecar& sidecar) {
    const auto numbered = [&](int number) { return sidecar_path(sidecar.picture + '.' + QString::number(number)); };
    int number = 2;
    while (QFileInfo::exists(numbered(number))) ++number;
    if (QFile file(sidecar.path); !file.rename(numbered(number)))
        throw Error("cannot rename " + sidecar.path.toStdString() + ": " + file.errorString().toStdString());
    return numbered(number);
}

}  // namespace warpshop
