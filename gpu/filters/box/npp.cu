#include "gpu/cuda/npp.h"
#include "gpu/filters/box/box.h"
#include "gpu/filters/box/iterate.cuh"

namespace warpshop::filters::box {

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    iterate(job, [&](const ImageView& input, const ImageView& output, const Window& window) {
        const int side = 2 * window.radius + 1;
        npp::call_with_border(*job.gpu, npp::name_for("nppiFilterBoxBorder", input), input, output,
                              npp::Size{side, side}, npp::Point{window.radius, window.radius});
    });
}

}  // namespace warpshop::filters::box
