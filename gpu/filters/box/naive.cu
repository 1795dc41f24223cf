// A thread sums the whole square for one pixel, so the cost grows with the square of the radius.

#include "gpu/filters/box/box.h"
#include "gpu/filters/box/iterate.cuh"
#include "gpu/filters/box/total.cuh"
#include "gpu/filters/common/launch_shape.cuh"

namespace warpshop::filters::box {
namespace {

template <class K>
__global__ void __launch_bounds__(most_threads)
    sum_square(cuda::Slice slice, ImageView input, ImageView output, Window window) {
    using Pixel = typename K::Pixel;
    const int x = thread_x();
    const int y = thread_y(slice);
    if (x >= output.info.width || y >= output.info.height) return;

    typename Total<K>::Square sum{};
    for (int dy = -window.radius; dy <= window.radius; ++dy) {
        const Pixel* row = input.row<Pixel>(border_index(y + dy, input.info.height, window.border));
        for (int dx = -window.radius; dx <= window.radius; ++dx) {
            const Pixel pixel = row[border_index(x + dx, input.info.width, window.border)];
            Total<K>::add(sum, Total<K>::weighted(pixel));
        }
    }
    output.row<Pixel>(y)[x] = Total<K>::mean(sum, window.radius);
}

}  // namespace

void run_naive(const Job& job) {
    iterate(job, [&](const ImageView& input, const ImageView& output, const Window& window) {
        const int side = 2 * window.radius + 1;
        visit_kind(input.info, [&]<class K>(K) {
            job.gpu->launch("box_square", sum_square<K>, pixel_grid(job.step, output.info, 30.0 * side * side), input,
                            output, window);
        });
    });
}

}  // namespace warpshop::filters::box
