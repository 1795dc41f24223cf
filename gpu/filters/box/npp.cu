#include "gpu/cuda/npp.h"
#include "gpu/filters/box/box.h"
#include "gpu/filters/box/iterate.cuh"

namespace warpshop::filters::box {

/// NPP has two box filters, and beyond this radius the one with a buffer is the faster.
constexpr int widest_plain_radius = 4;

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    iterate(job, [&](const ImageView& input, const ImageView& output, const Window& window) {
        const int side = 2 * window.radius + 1;
        const npp::Size mask{side, side};
        const npp::Point anchor{window.radius, window.radius};
        if (window.radius <= widest_plain_radius) {
            return npp::call_with_border(*job.gpu, npp::name_for("nppiFilterBoxBorder", input), input, output, mask,
                                         anchor);
        }
        int buffer_bytes = 0;
        npp::ask("nppiFilterBoxBorderAdvancedGetDeviceBufferSize", npp::size_of(output), output.info.channels(),
                 &buffer_bytes);
        npp::call(*job.gpu, npp::name_for("nppiFilterBoxBorderAdvanced", input), input.data, npp::step_of(input),
                  npp::size_of(input), npp::Point{0, 0}, output.data, npp::step_of(output), npp::size_of(output), mask,
                  anchor, npp::border_replicate, job.gpu->scratch(pass_slot, buffer_bytes));
    });
}

}  // namespace warpshop::filters::box
