// Why it is fast: see common/map_tone.cuh.

#include "gpu/filters/common/map_tone.cuh"
#include "gpu/filters/curves/curves.h"
#include "gpu/filters/curves/tone.h"

namespace warpshop::filters::curves {

void run_tuned(const Job& job) { map_tone<Reshape::to_rgba>(job, tone_of(job.step)); }

}  // namespace warpshop::filters::curves
