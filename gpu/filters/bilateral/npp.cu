#include "gpu/cuda/npp.h"
#include "gpu/filters/bilateral/bilateral.h"

namespace warpshop::filters::bilateral {

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    const auto range = static_cast<float>(job.step.number("range") * 255);
    const auto spatial = static_cast<float>(job.step.number("spatial"));
    const auto filter = [&](const char* name, const ImageView& input, const ImageView& output) {
        npp::call_with_border(*job.gpu, name, input, output, job.step.integer("radius"), 1, range * range,
                              spatial * spatial);
    };
    if (job.input.info.is_gray()) return filter("nppiFilterBilateralGaussBorder_8u_C1R", job.input, job.output);

    // NPP has this filter for packed RGB only.
    const ImageView packed = job.gpu->scratch_image(0, job.input.info);
    const ImageView filtered = job.gpu->scratch_image(1, job.input.info);
    const int order[4] = {0, 1, 2, 3};
    npp::call(*job.gpu, "nppiSwapChannels_8u_C4C3R", job.input.data, npp::step_of(job.input), packed.data,
              npp::step_of(packed), npp::size_of(packed), &order[0]);
    filter("nppiFilterBilateralGaussBorder_8u_C3R", packed, filtered);
    npp::call(*job.gpu, "nppiSwapChannels_8u_C3C4R", filtered.data, npp::step_of(filtered), job.output.data,
              npp::step_of(job.output), npp::size_of(job.output), &order[0], uint8_t{255});
}

}  // namespace warpshop::filters::bilateral
