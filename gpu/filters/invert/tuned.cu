// Why it is fast: see common/map.cuh.

#include "gpu/filters/common/map.cuh"
#include "gpu/filters/invert/invert.h"

namespace warpshop::filters::invert {
namespace {

struct Formula {
    template <class P>
    __device__ P operator()(P pixel) const {
        using Sample = typename P::Sample;
        for (int c = 0; c < P::colors; ++c) pixel.c[c] = static_cast<Sample>(full_scale<Sample>) - pixel.c[c];
        return pixel;
    }
};

}  // namespace

void run_tuned(const Job& job) { map_pixels<Reshape::none>(job, Formula{}); }

}  // namespace warpshop::filters::invert
