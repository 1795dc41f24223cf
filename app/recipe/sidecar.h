#pragma once

#include "app/files/file_version.h"
#include "app/recipe/recipe.h"

namespace warpshop {

/// The recipe beside a picture that holds its edits. It belongs to the picture by its name, whatever its `source` says.
struct Sidecar {
    QString path = {};
    /// That of no file if the picture has none.
    FileVersion version = {};
    Recipe recipe = {};

    /// Whether the picture is no longer the one that was edited, and so may hold the edits already.
    bool is_stale_for(const QString& sha256) const;
};

/// `photo.jpg.warpshop.json`.
QString sidecar_path(const QString& picture);

/// Throws as load_recipe does.
Sidecar read_sidecar(const QString& picture, Unknown unknown = Unknown::refuse);

/// Writes the stack in place of the version that `old` saw, and of no other. Throws Error.
Sidecar write_sidecar(const Sidecar& old, const QString& sha256, const Stack& stack);

/// Likewise. Throws Error.
Sidecar remove_sidecar(const Sidecar& old);

/// A picture's stack with the look of another. Its crops, turns, sizes and healed spots are its own, and stay.
Stack with_look_of(const Stack& own, const Stack& other);

}  // namespace warpshop
