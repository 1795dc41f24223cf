#pragma once

#include <QImage>

namespace warpshop {

/// The tiny picture in a JPEG's EXIF, upright and without its black bars. Null where there is none.
QImage camera_thumbnail(const QString& path);

}  // namespace warpshop
