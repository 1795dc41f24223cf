#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::lens {

/// All that a step does to one picture. Distances are from the optical centre, where the farthest corner lies at 1.
struct Correction {
    Point center;
    /// In pixels.
    double unit = 1;
    /// For red, green and blue: from the result to the input.
    std::array<Bend, 3> bends = {};
    /// The light is multiplied by 2 to the power of a polynomial in the square of the input's distance, from its first
    /// power on.
    std::array<double, 3> stops = {};

    bool moves_pixels() const { return bends != std::array<Bend, 3>(); }
    bool has_fringes() const { return bends[0] != bends[1] || bends[2] != bends[1]; }
    bool changes_light() const { return stops != std::array<double, 3>(); }
    Warp warp(size_t channel) const;
};

/// Throws UsageError.
Correction correction_of(const Step& step, const ImageInfo& input);

}  // namespace warpshop::filters::lens
