#pragma once

// Two ways to share out pixels among a fixed number of threads. They do the same arithmetic on the same bytes;
// only the order of the memory accesses differs.

#include <cmath>

#include "gpu/filters/common/launch_shape.cuh"
#include "gpu/filters/common/pointwise.cuh"

namespace warpshop::filters {

/// Each thread takes a rectangle of its own. The 32 threads of a warp are then a rectangle's width apart, so each
/// load touches up to 32 memory sectors and uses a few bytes of each.
template <class In, class Out, class Formula>
__global__ void __launch_bounds__(most_threads)
    chunked(cuda::Slice slice, ImageView input, ImageView output, Formula formula, int2 chunk) {
    const int chunks_across = divide_up(output.info.width, chunk.x);
    const int64_t thread = int64_t{slice.block_y()} * blockDim.x + threadIdx.x;
    const int left = thread % chunks_across * chunk.x;
    const int64_t top = thread / chunks_across * chunk.y;
    for (int64_t y = top; y < top + chunk.y && y < output.info.height; ++y) {
        for (int x = left; x < left + chunk.x && x < output.info.width; ++x) {
            const In pixel = input.row<In>(y)[x];
            output.row<Out>(y)[x] = evaluate<Out>(formula, pixel);
        }
    }
}

/// Neighbouring threads take neighbouring pixels, so a warp's load is one run of memory. Then the whole grid moves on.
template <class In, class Out, class Formula>
__global__ void __launch_bounds__(most_threads)
    grid_stride(cuda::Slice slice, ImageView input, ImageView output, Formula formula, int64_t stride) {
    const int width = output.info.width;
    const int64_t pixels = output.info.pixels();
    for (int64_t index = int64_t{slice.block_y()} * blockDim.x + threadIdx.x; index < pixels; index += stride) {
        const int y = index / width;
        const int x = index % width;
        const In pixel = input.row<In>(y)[x];
        output.row<Out>(y)[x] = evaluate<Out>(formula, pixel);
    }
}

/// Unless the step says otherwise, enough threads to fill the device a few times.
inline cuda::Grid looping_grid(const Job& job) {
    const int threads = threads_of(job.step);
    const int blocks = blocks_of(job.step, 32 * job.gpu->properties().multiProcessorCount);
    return {1, blocks, dim3(threads), 100.0 * job.output.info.pixels() / threads / blocks};
}

template <Reshape Change, class Formula>
void map_chunked(const Job& job, const Formula& formula) {
    const ImageInfo& image = job.output.info;
    const cuda::Grid grid = looping_grid(job);
    const int64_t threads = int64_t{grid.rows} * grid.block.x;
    const auto across = std::clamp<int64_t>(std::sqrt(1.0 * threads * image.width / image.height), 1, threads);
    const int2 chunk{static_cast<int>(divide_up<int64_t>(image.width, across)),
                     static_cast<int>(divide_up<int64_t>(image.height, threads / across))};
    visit_formats<Change>(job.input.info, image, [&]<class In, class Out>(In, Out) {
        job.gpu->launch("chunked", chunked<In, Out, Formula>, grid, job.input, job.output, formula, chunk);
    });
}

template <Reshape Change, class Formula>
void map_grid_stride(const Job& job, const Formula& formula) {
    const cuda::Grid grid = looping_grid(job);
    visit_formats<Change>(job.input.info, job.output.info, [&]<class In, class Out>(In, Out) {
        job.gpu->launch("grid_stride", grid_stride<In, Out, Formula>, grid, job.input, job.output, formula,
                        int64_t{grid.rows} * grid.block.x);
    });
}

}  // namespace warpshop::filters
