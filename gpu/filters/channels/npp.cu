#include "gpu/cuda/npp.h"
#include "gpu/filters/channels/channels.h"
#include "gpu/filters/channels/formula.cuh"
#include "gpu/filters/common/convert.cuh"

namespace warpshop::filters::channels {

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    const Formula formula = formula_of(job.step);
    uint8_t mask[4] = {0, 0, 0, 255};
    for (int c = 0; c < 3; ++c) mask[c] = formula.kept[c] ? 255 : 0;
    const ImageView input = as_rgba_picture(*job.gpu, job.input);
    npp::call(*job.gpu, "nppiAndC_8u_C4R", input.data, npp::step_of(input), &mask[0], job.output.data,
              npp::step_of(job.output), npp::size_of(job.output));
}

}  // namespace warpshop::filters::channels
