// A block copies its tile and a halo of one pixel to shared memory, so that each pixel is loaded and converted once.
// A thread then makes four neighbouring pixels, which need 18 values where four apart would need 36.
// `shared` learns the tile's width at run time. In `shared-fixed` it is a constant, so the divisions by it become
// multiplications and the offsets between rows become part of the instructions.

#include "gpu/cuda/samples.cuh"
#include "gpu/filters/common/launch_shape.cuh"
#include "gpu/filters/sobel/edges.cuh"

namespace warpshop::filters::sobel {
namespace {

constexpr int pixels_per_thread = 4;
constexpr int usual_tile_width = 128;
/// A narrow tile is mostly halo, and a taller one would outgrow the 64 KB of shared memory that Turing has.
constexpr int tallest_tile = 256;

/// A FixedWidth of 0 takes `chosen_width`.
template <class E, int FixedWidth>
__global__ void __launch_bounds__(most_threads) from_shared_memory(cuda::Slice slice, ImageView input, ImageView output,
                                                                   float scale, int chosen_width, int tile_height) {
    using In = typename E::In;
    using Levels = typename E::Levels;
    const int tile_width = FixedWidth > 0 ? FixedWidth : chosen_width;
    const int pitch = tile_width + 2;
    const int left = blockIdx.x * tile_width;
    const int top = slice.block_y() * tile_height;

    Levels* tile = cuda::shared_array<Levels>();
    for (int i = threadIdx.x; i < pitch * (tile_height + 2); i += blockDim.x) {
        const int x = clamp_index(left + i % pitch - 1, input.info.width);
        const int y = clamp_index(top + i / pitch - 1, input.info.height);
        const In pixel = input.row<In>(y)[x];
        tile[i] = E::levels(pixel);
    }
    __syncthreads();

    for (int i = threadIdx.x * pixels_per_thread; i < tile_width * tile_height; i += blockDim.x * pixels_per_thread) {
        const int x = left + i % tile_width;
        const int y = top + i / tile_width;
        if (x >= output.info.width || y >= output.info.height) continue;
        const Levels* corner = tile + i / tile_width * pitch + i % tile_width;
        // Rows are padded, so four pixels always fit.
        const auto centers = cuda::load_pixels < In, E::Out::channels == 4 ? pixels_per_thread : 1 > (input, x, y);
        cuda::Pixels<typename E::Out, pixels_per_thread> results;
#pragma unroll
        for (int pixel = 0; pixel < pixels_per_thread; ++pixel) {
            Levels around[3][3];
            for (int row = 0; row < 3; ++row) {
                for (int column = 0; column < 3; ++column) around[row][column] = corner[row * pitch + pixel + column];
            }
            const In center = cuda::get_pixel<In>(centers, E::Out::channels == 4 ? pixel : 0);
            cuda::set_pixel(results, pixel, E::result(around, center, scale));
        }
        cuda::store_pixels<typename E::Out>(output, x, y, results);
    }
}

template <int FixedWidth>
void run_tiles(const Job& job, const char* name, int tile_width) {
    const int threads = threads_of(job.step);
    const int tile_height = std::min(divide_up(threads * pixels_per_thread, tile_width), tallest_tile);
    visit_edges(job, [&]<class E>(E) {
        const cuda::Grid grid{divide_up(job.output.info.width, tile_width),
                              divide_up(job.output.info.height, tile_height), dim3(threads),
                              100.0 * tile_width * tile_height / threads,
                              sizeof(typename E::Levels) * (tile_width + 2) * (tile_height + 2)};
        job.gpu->launch(name, from_shared_memory<E, FixedWidth>, grid, job.input, job.output, scale_of(job.step),
                        tile_width, tile_height);
    });
}

}  // namespace

void run_shared(const Job& job) {
    run_tiles<0>(job, "sobel_shared", std::min(usual_tile_width, round_up(job.output.info.width, pixels_per_thread)));
}

void run_shared_fixed(const Job& job) { run_tiles<usual_tile_width>(job, "sobel_shared_fixed", usual_tile_width); }

}  // namespace warpshop::filters::sobel
