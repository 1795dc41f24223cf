#include "gpu/cuda/npp.h"
#include "gpu/filters/gain/gain.h"

namespace warpshop::filters::gain {

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    const auto scale = static_cast<float>(job.step.number("scale"));
    const float twist[3][4] = {{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}};
    npp::call(*job.gpu, npp::name_for("nppiColorTwist32f", job.input), job.input.data, npp::step_of(job.input),
              job.output.data, npp::step_of(job.output), npp::size_of(job.output), &twist[0][0]);
}

}  // namespace warpshop::filters::gain
