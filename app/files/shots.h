#pragma once

#include <QStringList>

namespace warpshop {

/// One picture's files: a RAW and the JPEG or HEIF that the camera wrote beside it, or any other file alone.
using ShotFiles = QStringList;

/// In the pictures' order, each with its RAW first.
QList<ShotFiles> shots_among(const QStringList& pictures);
/// The picture, and then its twin on the disk if it has one.
ShotFiles shot_of(const QString& picture);

/// The path without its extension.
QString stem_of(const QString& path);
/// Whether `IMG.xmp` is this picture's. A TIFF that was made from `IMG.CR2` leaves it to that.
bool shares_stem_sidecar(const QString& picture);

}  // namespace warpshop
