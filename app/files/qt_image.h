#pragma once

#include "app/files/picture.h"

class QImage;

namespace warpshop {

/// A copy for the clipboard, in sRGB because few programs read a profile there. Floats become 16-bit. Throws Error.
QImage to_qimage(const ImageView& pixels, const Metadata& metadata = {});

/// Keeps depth, alpha and colour space. Throws Error for a null image.
Picture from_qimage(const QImage& image);

}  // namespace warpshop
