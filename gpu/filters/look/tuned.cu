// Why it is fast: one coalesced load and store a pixel. The curve is a polynomial, so no table is read.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/look/look.h"

namespace warpshop::filters::look {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::look
