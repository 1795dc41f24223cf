#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::gaussian {

/// Turns the blur into an unsharp mask. The threshold is in levels.
struct Sharpening {
    bool on = false;
    float amount = 0;
    float threshold = 0;

    __device__ float operator()(float level, float blurred) const {
        const float detail = level - blurred;
        return fmaf(amount, copysignf(fmaxf(fabsf(detail) - threshold, 0.F), detail), level);
    }
};

/// Blurs by the step's `sigma`, with the fastest kernel that takes it.
void blur(const Job& job, const Sharpening& sharpening);
/// False, with nothing done, unless the card has tensor cores, the taps suit them, and the picture is 8-bit.
bool blur_with_matrices(const Job& job, const std::vector<float>& taps, const Sharpening& sharpening);
/// For a radius above widest_direct_radius.
void blur_with_sweeps(const Job& job, const Sharpening& sharpening);

}  // namespace warpshop::filters::gaussian
