#pragma once

#include "gpu/core/pixel.h"
#include "gpu/core/step.h"

namespace warpshop::filters::gain {

struct Formula {
    float scale;

    template <class P>
    __device__ P operator()(P pixel) const {
        // __fmul_rn keeps the product from being fused with the rounding's addition.
        for (int c = 0; c < P::colors; ++c) pixel.c[c] = to_sample<typename P::Sample>(__fmul_rn(pixel.c[c], scale));
        return pixel;
    }
};

inline Formula formula_of(const Step& step) { return {static_cast<float>(step.number("scale"))}; }

}  // namespace warpshop::filters::gain
