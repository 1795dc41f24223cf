// Why it is fast: one coalesced load and store a pixel, which hide its arithmetic. See common/gpu_runner.cuh.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/vignette/vignette.h"

namespace warpshop::filters::vignette {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::vignette
