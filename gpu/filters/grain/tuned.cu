// Why it is fast: one coalesced load and store a pixel. All random values fit the first-level cache.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/grain/grain.h"

namespace warpshop::filters::grain {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::grain
