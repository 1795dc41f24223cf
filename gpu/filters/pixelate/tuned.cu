// Why it is fast: the picture is read once and written once, both coalesced, whatever the size of a square.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/pixelate/pixelate.h"

namespace warpshop::filters::pixelate {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::pixelate
