#pragma once

#include <QString>

#include "gpu/core/image_view.h"

namespace warpshop {

/// Of the size, the format and the samples, as a Fingerprint holds it. Recipes store it, so it must never change.
QString pixel_hash(const ImageView& pixels, int orientation = 1);

}  // namespace warpshop
