// Why it is fast: see common/gather.cuh.

#include "gpu/filters/common/gather.cuh"
#include "gpu/filters/flip/flip.h"

namespace warpshop::filters::flip {

void run_tuned(const Job& job) {
    const bool horizontal = job.step.choice<Axis>("axis") == Axis::horizontal;
    gather(*job.gpu, "flip", job.input, job.output,
           horizontal ? Shift{job.input.info.width - 1, 0, -1, 1} : Shift{0, job.input.info.height - 1, 1, -1});
}

}  // namespace warpshop::filters::flip
