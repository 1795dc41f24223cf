#include "gpu/cuda/npp.h"
#include "gpu/filters/resize/resize.h"

namespace warpshop::filters::resize {

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    const auto kernel = job.step.choice<Kernel>("filter");
    const int interpolation = kernel == Kernel::lanczos3   ? npp::lanczos
                              : kernel == Kernel::bilinear ? npp::linear
                                                           : npp::nearest;
    npp::call(*job.gpu, npp::name_for("nppiResize", job.input), job.input.data, npp::step_of(job.input),
              npp::size_of(job.input), npp::rect_of(job.input), job.output.data, npp::step_of(job.output),
              npp::size_of(job.output), npp::rect_of(job.output), interpolation);
}

}  // namespace warpshop::filters::resize
