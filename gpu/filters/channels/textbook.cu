#include "gpu/filters/channels/channels.h"
#include "gpu/filters/channels/formula.cuh"
#include "gpu/filters/common/textbook.cuh"

namespace warpshop::filters::channels {

void run_chunked(const Job& job) { map_chunked<Reshape::to_rgba>(job, formula_of(job.step)); }

void run_grid_stride(const Job& job) { map_grid_stride<Reshape::to_rgba>(job, formula_of(job.step)); }

}  // namespace warpshop::filters::channels
