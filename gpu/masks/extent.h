#pragma once

#include <span>

#include "gpu/core/rect.h"
#include "gpu/core/step.h"

namespace warpshop::masks {

/// The longer side of the largest shape that the mask adds, in pixels of the picture that `space` places. A gradient,
/// a range of tones and the like are as large as the source.
double largest_shape_pixels(const Mask& mask, const MaskSpace& space);

/// False only if the mask has no weight in this part of the picture that `space` places.
bool may_reach(const Mask& mask, const MaskSpace& space, const Rect& part);

/// Throws UsageError, naming the step, if one that is to hide something misses the source, or a shape of it does; or if
/// it has no mask to fill. A group's mask counts for its members.
void check_hiding(std::span<const Step> steps, const ImageInfo& source, bool are_masked = false);

}  // namespace warpshop::masks
