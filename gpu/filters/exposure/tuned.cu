// Why it is fast: see common/map_tone.cuh.

#include "gpu/filters/common/map_tone.cuh"
#include "gpu/filters/exposure/exposure.h"
#include "gpu/filters/exposure/tone.h"

namespace warpshop::filters::exposure {

void run_tuned(const Job& job) { map_tone<Reshape::to_rgba>(job, tone_of(job.step, job.input.info)); }

}  // namespace warpshop::filters::exposure
