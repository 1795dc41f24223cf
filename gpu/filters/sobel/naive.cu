// A thread makes one pixel from nine loads. The caches serve eight of them, but each still costs an instruction and
// an address, and a load of one byte moves only 32 bytes for the whole warp.

#include "gpu/filters/common/launch_shape.cuh"
#include "gpu/filters/sobel/edges.cuh"

namespace warpshop::filters::sobel {
namespace {

template <class E>
__global__ void __launch_bounds__(most_threads)
    from_global_memory(cuda::Slice slice, ImageView input, ImageView output, float scale) {
    using In = typename E::In;
    const int x = thread_x();
    const int y = thread_y(slice);
    if (x >= output.info.width || y >= output.info.height) return;

    typename E::Levels around[3][3];
    for (int row = 0; row < 3; ++row) {
        const In* pixels = input.row<In>(clamp_index(y + row - 1, input.info.height));
        for (int column = 0; column < 3; ++column) {
            const In pixel = pixels[clamp_index(x + column - 1, input.info.width)];
            around[row][column] = E::levels(pixel);
        }
    }
    output.row<typename E::Out>(y)[x] = E::result(around, input.row<In>(y)[x], scale);
}

}  // namespace

void run_naive(const Job& job) {
    visit_edges(job, [&]<class E>(E) {
        job.gpu->launch("sobel_naive", from_global_memory<E>, pixel_grid(job.step, job.output.info), job.input,
                        job.output, scale_of(job.step));
    });
}

}  // namespace warpshop::filters::sobel
