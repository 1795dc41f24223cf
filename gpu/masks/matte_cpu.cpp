#include "gpu/filters/common/cpu_runner.h"
#include "gpu/masks/matte.h"

namespace warpshop::masks {

void run_on_cpu(const Job& job, const Matting& matting) { run_matting(filters::CpuRunner(job), job, matting); }

}  // namespace warpshop::masks
