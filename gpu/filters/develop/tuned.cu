// Why it is fast: each of a quad's four sites has a plane of its own, so a warp never branches on colour, reads whole
// lines of memory, and works out a value only at the sites that need it. Trips through memory bound it.
//
//     R G R G        R R    G G    G G    B B      thread n takes quad n of a row,
//     G B G B   ->   R R    G G    G G    B B      in each of the passes of bayer.h

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/develop/bin.h"
#include "gpu/filters/develop/demosaic.h"
#include "gpu/filters/develop/develop.h"

namespace warpshop::filters::develop {

void run_tuned(const Job& job) { demosaic(GpuRunner(job), job, Rect::of(job.output.info)); }

void bin_on_gpu(const Job& job) { bin(GpuRunner(job), job); }

}  // namespace warpshop::filters::develop
