// Why it is fast: see common/map.cuh.

#include "gpu/filters/common/map.cuh"
#include "gpu/filters/grayscale/formula.cuh"
#include "gpu/filters/grayscale/grayscale.h"

namespace warpshop::filters::grayscale {

void run_tuned(const Job& job) { map_pixels<Reshape::to_gray>(job, Formula{luma_of(job.step)}); }

}  // namespace warpshop::filters::grayscale
