// Why it is fast: after a plain copy, only the figure's box is visited, and only its ink is read and written.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/draw/draw.h"

namespace warpshop::filters::draw {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::draw
