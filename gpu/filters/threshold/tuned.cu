// Why it is fast: see common/map.cuh.

#include "gpu/filters/common/map.cuh"
#include "gpu/filters/grayscale/point.h"
#include "gpu/filters/threshold/point.h"

namespace warpshop::filters::threshold {
namespace {

struct Formula {
    float cut;

    template <class P>
    __device__ P operator()(P pixel) const {
        using Sample = typename P::Sample;
        const Sample result = grayscale::Luma{}(pixel) >= cut ? static_cast<Sample>(full_scale<Sample>) : Sample{0};
        for (int c = 0; c < P::colors; ++c) pixel.c[c] = result;
        return pixel;
    }
};

}  // namespace

void run_tuned(const Job& job) {
    Image copy;
    const double level = level_for(job, [&](const ImageView& resident) {
        copy = Image(resident.info);
        job.gpu->copy_rows(resident, copy.view());
        job.gpu->synchronize();
        return copy.view();
    });
    map_pixels<Reshape::to_gray>(job, Formula{cut_at(level, job.input.info).level});
}

}  // namespace warpshop::filters::threshold
