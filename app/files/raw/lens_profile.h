#pragma once

#include <functional>

#include "app/files/metadata/exif.h"
#include "gpu/core/capture.h"

namespace warpshop {

/// A profile's `stops` that come nearest to these gains of the light, at distances from 0 to 1.
std::array<double, 3> stops_through(const std::function<double(double)>& gain_at);

/// What lensfun knows of the lens, for a picture of this frame. Its centre and unit are in pixels. A lens that is
/// built in needs no name, and `exif` may be null.
std::optional<LensProfile> look_up_lens(const Shot& shot, const std::string& lens_name, const Exif* exif,
                                        const Rect& frame);

}  // namespace warpshop
