// Why it is fast: the picture is read once and written once, both coalesced, whatever the size of a square.
//
//     0 1 2 3 | 4 5 6 7   thread n sums its column of a row of squares;
//     : : : : | : : : :   then a thread for each square adds those up,
//     0 1 2 3 | 4 5 6 7   and a thread for each pixel writes the mean

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/pixelate/pixelate.h"

namespace warpshop::filters::pixelate {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

}  // namespace warpshop::filters::pixelate
