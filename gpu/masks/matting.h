#pragma once

#include "gpu/core/filter.h"

namespace warpshop::masks {

inline constexpr int matte_reach = 3;

/// Makes a gray32f plane with the weights of a shape that follows edges.
struct Matting {
    Shape shape;
    /// As in Blending.
    Colors colors = {};

    friend bool operator==(const Matting&, const Matting&) = default;
};

void run_on_cpu(const Job& job, const Matting& matting);
void run_on_gpu(const Job& job, const Matting& matting);

}  // namespace warpshop::masks
