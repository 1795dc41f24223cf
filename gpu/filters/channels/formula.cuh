#pragma once

#include "gpu/core/pixel.h"
#include "gpu/core/step.h"

namespace warpshop::filters::channels {

struct Formula {
    bool kept[3];

    template <class P>
    __device__ P operator()(P pixel) const {
        for (int c = 0; c < P::colors; ++c) pixel.c[c] = kept[c] ? pixel.c[c] : 0;
        return pixel;
    }
};

inline Formula formula_of(const Step& step) {
    return {{step.text("red") == "on", step.text("green") == "on", step.text("blue") == "on"}};
}

}  // namespace warpshop::filters::channels
