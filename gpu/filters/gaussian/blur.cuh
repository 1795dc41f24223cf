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
/// False, with nothing done, unless the picture is opaque and 8-bit and the taps suit the tensor cores.
bool blur_with_matrices(const Job& job, const std::vector<float>& taps);

}  // namespace warpshop::filters::gaussian
