#pragma once

#include "gpu/filters/grayscale/point.h"

namespace warpshop::filters::grayscale {

struct Formula {
    Luma luma;

    template <class P>
    __device__ P operator()(P pixel) const {
        const auto gray = luma(pixel);
        for (int c = 0; c < P::colors; ++c) pixel.c[c] = gray;
        return pixel;
    }
};

}  // namespace warpshop::filters::grayscale
