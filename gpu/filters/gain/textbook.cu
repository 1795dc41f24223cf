#include "gpu/filters/common/textbook.cuh"
#include "gpu/filters/gain/formula.cuh"
#include "gpu/filters/gain/gain.h"

namespace warpshop::filters::gain {

void run_chunked(const Job& job) { map_chunked<Reshape::none>(job, formula_of(job.step)); }

void run_grid_stride(const Job& job) { map_grid_stride<Reshape::none>(job, formula_of(job.step)); }

}  // namespace warpshop::filters::gain
