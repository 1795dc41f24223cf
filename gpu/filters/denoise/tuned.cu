// Why it is fast: a thread keeps a whole square in registers, so its 32 transforms touch no memory.
//
//     00000000 11111111 ...   thread n loads 8 by 8 floats of one plane, in pairs, and adds its result
//        :        :           to the same place in another plane; each of 8 launches shifts the squares
//     00000000 11111111 ...

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/denoise/denoise.h"

namespace warpshop::filters::denoise {

void run_tuned(const Job& job) { run(GpuRunner(job), job); }

void known_noise_on_gpu(const Job& job) { run_for_known_noise(GpuRunner(job), job); }

void survey_on_gpu(const Job& job) { run_survey(GpuRunner(job), job); }

}  // namespace warpshop::filters::denoise
