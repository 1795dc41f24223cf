// Why it is fast: see common/map.cuh.

#include "gpu/filters/color/color.h"
#include "gpu/filters/color/point.h"
#include "gpu/filters/common/map.cuh"

namespace warpshop::filters::color {
namespace {

template <class Mixer>
struct Formula {
    Mixer matrix;

    template <class P>
    __device__ P operator()(const P& pixel) const {
        using Sample = typename P::Sample;
        P result = pixel;
        if constexpr (P::channels == 1) {
            result.c[0] = to_sample<Sample>(matrix(1.F * pixel.c[0]));
        } else {
            for (int c = 0; c < 3; ++c)
                result.c[c] =
                    to_sample<Sample>(matrix.template operator()<float>(c, pixel.c[0], pixel.c[1], pixel.c[2]));
        }
        return result;
    }
};

}  // namespace

void run_tuned(const Job& job) {
    const Vibrant mixer = vibrant_of(job.step, job.input.info);
    if (mixer.vibrance == 0) return map_pixels<Reshape::none>(job, Formula<Matrix>{mixer.matrix});
    map_pixels<Reshape::none>(job, Formula<Vibrant>{mixer});
}

}  // namespace warpshop::filters::color
