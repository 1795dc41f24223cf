#pragma once

#include "gpu/core/image_view.h"

/// Comparisons, which the CPU's compiler vectorises where it would call fmaxf. Unlike std::clamp, they take a NaN to
/// the bound, or to the lower one.
namespace warpshop {

WARPSHOP_HD float at_least(float value, float bound) { return value > bound ? value : bound; }
WARPSHOP_HD float at_most(float value, float bound) { return value < bound ? value : bound; }
WARPSHOP_HD float held_within(float value, float least, float most) { return at_most(at_least(value, least), most); }

}  // namespace warpshop
