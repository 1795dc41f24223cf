#pragma once

#include "gpu/engine/plan.h"

namespace warpshop {

/// The passes that make only a part of a plan's result, with the same bytes as the whole has there. A pass that cannot
/// make a part, as on a GPU, makes all of its picture; so do those that it reads. The last pass may make more than is
/// wanted, and only what is wanted is right.
Plan plan_region(const Plan& plan, const Rect& wanted);

/// The pixels that the passes write: all of them, or those that make a part.
size_t pixels_made(const Plan& plan, bool only_in_parts = false);

/// The regions in which the CPU makes a whole result with little memory. None where they would not pay.
std::vector<Rect> regions_for(const Plan& plan);

}  // namespace warpshop
