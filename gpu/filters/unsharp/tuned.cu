// Why it is fast: the Gaussian blur's kernels sharpen as they store, so the blurred picture never exists.

#include "gpu/filters/gaussian/blur.cuh"
#include "gpu/filters/unsharp/unsharp.h"

namespace warpshop::filters::unsharp {

void run_tuned(const Job& job) {
    gaussian::blur(job, {.on = true,
                         .amount = static_cast<float>(job.step.number("amount")),
                         .threshold = static_cast<float>(job.step.number("threshold") * job.input.info.full_scale())});
}

}  // namespace warpshop::filters::unsharp
