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
/// False, with nothing done, unless the card has tensor cores, the taps suit them, and the picture is opaque 8-bit.
bool blur_with_matrices(const Job& job, const std::vector<float>& taps);

}  // namespace warpshop::filters::gaussian
