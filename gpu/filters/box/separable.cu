// A square's sum is a sum of row sums. Two passes of 2r + 1 reads replace one of (2r + 1)², at the price of writing
// the unrounded row sums to memory and reading them back.

#include "gpu/filters/box/box.h"
#include "gpu/filters/box/iterate.cuh"
#include "gpu/filters/box/total.cuh"
#include "gpu/filters/common/launch_shape.cuh"

namespace warpshop::filters::box {
namespace {

template <class K>
__global__ void __launch_bounds__(most_threads)
    sum_across(cuda::Slice slice, ImageView input, ImageView sums, Window window) {
    using Line = typename Total<K>::Line;
    const int x = thread_x();
    const int y = thread_y(slice);
    if (x >= input.info.width || y >= input.info.height) return;

    const auto* row = input.row<typename K::Pixel>(y);
    Line sum{};
    for (int dx = -window.radius; dx <= window.radius; ++dx) {
        const auto pixel = row[border_index(x + dx, input.info.width, window.border)];
        Total<K>::add(sum, Total<K>::weighted(pixel));
    }
    sums.row<Line>(y)[x] = sum;
}

template <class K>
__global__ void __launch_bounds__(most_threads)
    sum_down(cuda::Slice slice, ImageView sums, ImageView output, Window window) {
    using Line = typename Total<K>::Line;
    const int x = thread_x();
    const int y = thread_y(slice);
    if (x >= output.info.width || y >= output.info.height) return;

    typename Total<K>::Square sum{};
    for (int dy = -window.radius; dy <= window.radius; ++dy) {
        const Line line = sums.row<Line>(border_index(y + dy, output.info.height, window.border))[x];
        Total<K>::add(sum, line);
    }
    output.row<typename K::Pixel>(y)[x] = Total<K>::mean(sum, window.radius);
}

}  // namespace

void run_separable(const Job& job) {
    iterate(job, [&](const ImageView& input, const ImageView& output, const Window& window) {
        const cuda::Grid grid = pixel_grid(job.step, output.info, 30.0 * (2 * window.radius + 1));
        visit_kind(input.info, [&]<class K>(K) {
            const ImageView sums = line_sums<typename Total<K>::Line>(*job.gpu, input.info);
            job.gpu->launch("box_across", sum_across<K>, grid, input, sums, window);
            job.gpu->launch("box_down", sum_down<K>, grid, sums, output, window);
        });
    });
}

}  // namespace warpshop::filters::box
