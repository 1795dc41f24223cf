// Why it is fast: see common/map.cuh.

#include "gpu/filters/common/map.cuh"
#include "gpu/filters/gain/formula.cuh"
#include "gpu/filters/gain/gain.h"

namespace warpshop::filters::gain {

void run_tuned(const Job& job) { map_pixels<Reshape::none>(job, formula_of(job.step)); }

}  // namespace warpshop::filters::gain
