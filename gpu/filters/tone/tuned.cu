// Why it is fast: the grid takes a fixed number of samples, so only the last pass touches every pixel.
//
//     first launches   . 0 . . 1 . . 2 .   thread n takes one sample, or one entry of the small grid
//     last launch      0 1 2 3 4 5 6 7 8   thread n loads its pixel, and the entries around it from the cache

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/tone/tone.h"

namespace warpshop::filters::tone {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

void survey_on_gpu(const Job& job) { run_survey(GpuRunner(job), job); }

}  // namespace warpshop::filters::tone
