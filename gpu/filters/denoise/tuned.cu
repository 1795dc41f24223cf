// Why it is fast: a thread keeps a whole square in registers, so its 32 transforms touch no memory.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/denoise/denoise.h"

namespace warpshop::filters::denoise {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::denoise
