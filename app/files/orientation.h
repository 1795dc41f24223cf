#pragma once

#include "gpu/core/image.h"
#include "gpu/core/turn.h"

namespace warpshop {

/// Orientations are EXIF's, 1 to 8. Any other number means that the picture is upright.
inline bool swaps_axes(int orientation) { return orientation >= 5 && orientation <= 8; }
Turn turn_of(int orientation);
ImageInfo upright_info(ImageInfo stored, int orientation);
Image turn_upright(Image stored, int orientation);

}  // namespace warpshop
