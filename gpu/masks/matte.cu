#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/masks/matte.h"

namespace warpshop::masks {

void run_on_gpu(const Job& job, const Matting& matting) { run_matting(filters::GpuRunner(job), job, matting); }

}  // namespace warpshop::masks
