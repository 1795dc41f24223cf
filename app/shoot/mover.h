#pragma once

#include <QHash>

#include "app/files/shots.h"
#include "app/recipe/edits.h"

namespace warpshop {

/// Renames, moves and trashes shots with all of their sidecars. It lists each folder once.
class ShotMover {
public:
    /// `stem` is the new path without its extension. Nothing is replaced, and wherever it is stopped, each picture has
    /// its sidecars beside it. Returns the new files. Throws Error.
    ShotFiles move(const ShotFiles& shot, const QString& stem);
    /// Throws Error.
    void trash(const ShotFiles& shot);

private:
    struct Companion {
        QString path;
        /// Its name after the stem, wherever it goes.
        QString ending;
        /// If it is one of our recipes, the picture that it is for.
        QString picture = {};
        /// Another picture reads it too.
        bool is_shared = false;
    };

    std::vector<Companion> companions_of(const ShotFiles& shot);
    QStringList endings_after(const QString& stem);

    /// By folder, sorted.
    QHash<QString, QStringList> names_;
    EditFinder finder_;
};

}  // namespace warpshop
