// Why it is fast: the grid takes a fixed number of samples, so only the last pass touches every pixel.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/tone/tone.h"

namespace warpshop::filters::tone {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::tone
