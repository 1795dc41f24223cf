#include "gpu/cuda/npp.h"
#include "gpu/filters/median/median.h"

namespace warpshop::filters::median {

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    const int radius = job.step.integer("radius");
    const npp::Size mask{2 * radius + 1, 2 * radius + 1};
    uint32_t buffer_bytes = 0;
    npp::query(*job.gpu, npp::name_for("nppiFilterMedianBorderGetBufferSize", job.input), npp::size_of(job.output),
               mask, &buffer_bytes, npp::border_replicate);
    npp::call_with_border(*job.gpu, npp::name_for("nppiFilterMedianBorder", job.input), job.input, job.output, mask,
                          npp::Point{radius, radius}, job.gpu->scratch(0, buffer_bytes + 1));
}

}  // namespace warpshop::filters::median
