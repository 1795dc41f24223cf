#include "gpu/cuda/npp.h"
#include "gpu/filters/rotate/geometry.h"
#include "gpu/filters/rotate/rotate.h"

namespace warpshop::filters::rotate {

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    // NPP leaves the pixels beyond the source as they were.
    const auto fill = [&](auto black) {
        npp::call(*job.gpu, npp::name_for("nppiSet", job.output), black, job.output.data, npp::step_of(job.output),
                  npp::size_of(job.output));
    };
    const uint8_t opaque_black[4] = {0, 0, 0, 255};
    job.output.info.is_gray() ? fill(uint8_t{0}) : fill(&opaque_black[0]);

    const Geometry geometry = geometry_of(job.step, job.input.info, job.output.info);
    const double to_source[2][3] = {{geometry.cosine, -geometry.sine, geometry.origin_x},
                                    {geometry.sine, geometry.cosine, geometry.origin_y}};
    const Interpolation chosen = interpolation_of(job.step, geometry);
    const int interpolation = chosen == Interpolation::bicubic    ? npp::cubic
                              : chosen == Interpolation::bilinear ? npp::linear
                                                                  : npp::nearest;
    npp::call(*job.gpu, npp::name_for("nppiWarpAffineBack", job.input), job.input.data, npp::size_of(job.input),
              npp::step_of(job.input), npp::rect_of(job.input), job.output.data, npp::step_of(job.output),
              npp::rect_of(job.output), &to_source[0][0], interpolation);
}

}  // namespace warpshop::filters::rotate
