#pragma once

#include "gpu/engine/plan.h"

/// Passes whose every pixel depends only on the one in its place.
namespace warpshop {

/// Whether a pass gives a pixel the same result wherever it lies, so that it can run on samples of its picture.
bool maps_pixels_alike(const Pass& pass);

/// Saves float colours their trips through memory: a blend takes in the point steps on either side of it, and a blur
/// the rounding that follows it. The plan is that of `stack`.
Plan with_fewer_passes(Plan plan, const Stack& stack);

}  // namespace warpshop
