#pragma once

#include "app/files/file_version.h"
#include "app/recipe/recipe.h"

namespace warpshop {

inline constexpr QLatin1String sidecar_ending(".warpshop.json");

/// The recipe that holds a picture's edits, whatever its `source` says. EditFinder tells which that is.
struct Sidecar {
    QString picture = {};
    /// Named after the picture, unless that has been renamed.
    QString path = {};
    /// That of no file if the picture has none.
    FileVersion version = {};
    Recipe recipe = {};
};

/// `photo.jpg.warpshop.json`.
QString sidecar_path(const QString& picture);

/// For a picture that has none yet.
Sidecar new_sidecar(const QString& picture);

/// Writes the stack under the picture's name, in place of the version that `old` saw and of no other. A sidecar that
/// another picture has left under that name is set aside. Throws Error.
Sidecar write_sidecar(const Sidecar& old, const Fingerprint& fingerprint, const Stack& stack);

/// Likewise. Throws Error.
Sidecar remove_sidecar(const Sidecar& old);

/// Renames it to `photo.jpg.2.warpshop.json` or the like, and returns that path. Throws Error.
QString set_aside(const Sidecar& sidecar);

}  // namespace warpshop
