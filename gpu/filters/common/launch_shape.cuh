#pragma once

#include "gpu/core/pixel.h"
#include "gpu/cuda/context.h"

/// Launch shapes of the textbook variants, which follow a step's `threads` and `blocks`.
namespace warpshop::filters {

/// As a launch bound, it keeps a kernel within the registers that the largest block leaves a thread.
inline constexpr int most_threads = 1024;

inline int threads_of(const Step& step, int usual = 256) { return step.threads > 0 ? step.threads : usual; }
inline int blocks_of(const Step& step, int usual) { return step.blocks > 0 ? step.blocks : usual; }

/// A warp wide where the threads are whole warps, else one row.
inline dim3 block_of(const Step& step) {
    const int threads = threads_of(step);
    return threads % 32 == 0 ? dim3(32, threads / 32) : dim3(threads);
}

/// One thread for each pixel.
inline cuda::Grid pixel_grid(const Step& step, const ImageInfo& image, double thread_work = 100) {
    const dim3 block = block_of(step);
    return {divide_up<int>(image.width, block.x), divide_up<int>(image.height, block.y), block, thread_work};
}

__device__ inline int thread_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int thread_y(cuda::Slice slice) { return slice.block_y() * blockDim.y + threadIdx.y; }

}  // namespace warpshop::filters
