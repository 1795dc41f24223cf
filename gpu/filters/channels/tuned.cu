// Why it is fast: see common/map.cuh.

#include "gpu/filters/channels/channels.h"
#include "gpu/filters/channels/formula.cuh"
#include "gpu/filters/common/map.cuh"

namespace warpshop::filters::channels {

void run_tuned(const Job& job) { map_pixels<Reshape::to_rgba>(job, formula_of(job.step)); }

}  // namespace warpshop::filters::channels
