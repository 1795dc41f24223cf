// Why it is fast: see common/map_tone.cuh.

#include "gpu/filters/common/map_tone.cuh"
#include "gpu/filters/levels/levels.h"
#include "gpu/filters/levels/tone.h"

namespace warpshop::filters::levels {

void run_tuned(const Job& job) { map_tone<Reshape::none>(job, tone_of(job.step)); }

}  // namespace warpshop::filters::levels
