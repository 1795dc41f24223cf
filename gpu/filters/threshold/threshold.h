#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::threshold {

/// The least luma, in levels, that turns white.
float cut_of(const Step& step, const ImageInfo& input);

void run_tuned(const Job& job);

}  // namespace warpshop::filters::threshold
