// Why it is fast: after a plain copy, only the squares around the spots are visited.
//
//     source   . a b . . . . . .
//     output   . . . . . 0 1 . .   thread n of a spot loads its own pixel, and the one that is to cover it

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/heal/heal.h"

namespace warpshop::filters::heal {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::heal
