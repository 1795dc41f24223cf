#pragma once

#include "gpu/core/stack.h"
#include "gpu/engine/pass.h"

namespace warpshop {

/// The passes that make a stack's result, each after those that it reads. The last one's output is the result; with no
/// passes, the source is.
using Plan = std::vector<Pass>;

/// Settles variants, formats, sizes and where masks lie, and fuses neighbouring point steps. Throws UsageError for a
/// step that does not fit its input or passes `max_pixels`, and DeviceError for a variant that is unavailable.
Plan make_plan(const Stack& stack, const ImageInfo& source, Processor processor, uint64_t max_pixels = any_pixels);

/// The size and format of that plan's result. Throws UsageError.
ImageInfo result_info(const Stack& stack, const ImageInfo& source, uint64_t max_pixels = any_pixels);

/// The depth that the plan gives to the first step that computes.
Depth working_depth(const Stack& stack, const ImageInfo& source);

/// The plan whose result is the mask of one step, in gray8 and of the size of that step's input. It is empty if the
/// step has no mask or is switched off.
Plan plan_mask(Plan plan, size_t step);

}  // namespace warpshop
