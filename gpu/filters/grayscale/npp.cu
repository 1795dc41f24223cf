#include "gpu/cuda/npp.h"
#include "gpu/filters/grayscale/grayscale.h"
#include "gpu/filters/grayscale/point.h"

namespace warpshop::filters::grayscale {

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    if (job.input.info.is_gray()) {
        return npp::call(*job.gpu, "nppiCopy_8u_C1R", job.input.data, npp::step_of(job.input), job.output.data,
                         npp::step_of(job.output), npp::size_of(job.output));
    }
    const Luma luma = luma_of(job.step);
    constexpr float total = Luma::total;
    const float weights[3] = {luma.red / total, luma.green / total, luma.blue / total};
    npp::call(*job.gpu, "nppiColorToGray_8u_AC4C1R", job.input.data, npp::step_of(job.input), job.output.data,
              npp::step_of(job.output), npp::size_of(job.output), &weights[0]);
}

}  // namespace warpshop::filters::grayscale
