#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::gaussian {

/// Turns the blur into an unsharp mask. The threshold is in levels.
struct Sharpening {
    bool on = false;
    float amount = 0;
    float threshold = 0;
};

/// Blurs by the step's `sigma`.
void blur(const Job& job, const Sharpening& sharpening);

}  // namespace warpshop::filters::gaussian
