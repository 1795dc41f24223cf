#include "gpu/filters/common/textbook.cuh"
#include "gpu/filters/grayscale/formula.cuh"
#include "gpu/filters/grayscale/grayscale.h"

namespace warpshop::filters::grayscale {

void run_chunked(const Job& job) { map_chunked<Reshape::to_gray>(job, Formula{luma_of(job.step)}); }

void run_grid_stride(const Job& job) { map_grid_stride<Reshape::to_gray>(job, Formula{luma_of(job.step)}); }

}  // namespace warpshop::filters::grayscale
