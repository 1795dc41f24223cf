// Why it is fast: one coalesced load and store a pixel. Neighbours have like colours, so the cache serves the table.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/lut/lut.h"

namespace warpshop::filters::lut {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::lut
