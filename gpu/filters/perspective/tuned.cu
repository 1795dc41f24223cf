// Why it is fast: a block makes a small tile, whose taps overlap, so the first-level cache serves most of them.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/perspective/perspective.h"

namespace warpshop::filters::perspective {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::perspective
