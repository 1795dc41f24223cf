// Why it is fast: it reads nothing.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/fill/fill.h"

namespace warpshop::filters::fill {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::fill
