#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/masks/fit.h"

namespace warpshop::masks {

void run_on_gpu(const Job& job, const Fitting& fitting) { run_fitting(filters::GpuRunner(job), job, fitting); }

void run_on_gpu(const Job& job, const ColorSurvey& survey) {
    filters::GpuRunner runner(job);
    survey_colors(runner, job.input, true, survey, job.output.row<float>(0));
}

}  // namespace warpshop::masks
