// Why it is fast: a lens moves neighbours alike, so a warp reads along a nearly level line and the cache serves its
// taps.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/lens/lens.h"

namespace warpshop::filters::lens {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::lens
