// Why it is fast: see common/map.cuh.

#include "gpu/filters/common/map.cuh"
#include "gpu/filters/depth/depth.h"

namespace warpshop::filters::depth {
namespace {

struct Formula : Unchanged {
    template <class Out, class In>
    __device__ Out convert(const In& pixel) const {
        using From = typename In::Sample;
        using To = typename Out::Sample;
        Out result;
        for (int c = 0; c < In::channels; ++c) {
            if constexpr (std::is_same_v<To, float>) {
                result.c[c] = pixel.c[c] / full_scale<From>;
            } else if constexpr (std::is_same_v<From, float>) {
                result.c[c] = to_sample<To>(pixel.c[c] * full_scale<To>);
            } else {
                result.c[c] = sizeof(To) == 2 ? pixel.c[c] * 257 : (pixel.c[c] + 128) / 257;
            }
        }
        return result;
    }
};

}  // namespace

void run_tuned(const Job& job) { map_pixels<Reshape::to_depth>(job, Formula{}); }

}  // namespace warpshop::filters::depth
