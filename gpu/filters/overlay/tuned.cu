// Why it is fast: after a plain copy, only the stamp's box is visited, and a halved copy bounds each pixel's taps.
//
//     stamp    a b c d e f g h   stays on the device, with its halvings
//     output   . . . 0 1 . . .   thread n gathers at most 8 by 8 pixels of the one that fits

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/overlay/overlay.h"

namespace warpshop::filters::overlay {

void put_on_gpu(const Job& job, const Placed& placed) { run(GpuRunner(job), job, placed); }

}  // namespace warpshop::filters::overlay
