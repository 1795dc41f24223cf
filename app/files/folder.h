#pragma once

#include <QStringList>

namespace warpshop {

/// The files that are named like pictures and are not hidden, with 9 before 10. Nothing if it cannot be read.
QStringList pictures_in(const QString& folder);

/// Without hidden ones, and without links, which could lead round in a circle.
QStringList folders_in(const QString& folder);

/// Absolute paths, each once, with every folder replaced by its pictures.
QStringList pictures_among(const QStringList& paths);

}  // namespace warpshop
