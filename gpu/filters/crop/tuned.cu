// Why it is fast: see common/gather.cuh.

#include "gpu/filters/common/gather.cuh"
#include "gpu/filters/crop/crop.h"

namespace warpshop::filters::crop {

void run_tuned(const Job& job) {
    if (job.part) return gather(*job.gpu, "crop", job.input, job.output, Shift{0, 0});
    const Rectangle kept = rectangle_of(job.step, job.input.info);
    gather(*job.gpu, "crop", job.input, job.output, Shift{kept.x, kept.y});
}

}  // namespace warpshop::filters::crop
