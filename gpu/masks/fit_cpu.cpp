#include "gpu/filters/common/cpu_runner.h"
#include "gpu/masks/fit.h"

namespace warpshop::masks {

void run_on_cpu(const Job& job, const Fitting& fitting) { run_fitting(filters::CpuRunner(job), job, fitting); }

void run_on_cpu(const Job& job, const ColorSurvey& survey) {
    filters::CpuRunner runner(job);
    survey_colors(runner, job.input, true, survey, job.output.row<float>(0));
}

}  // namespace warpshop::masks
