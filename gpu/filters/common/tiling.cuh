#pragma once

#include <algorithm>
#include <bit>

#include "gpu/cuda/context.h"
#include "gpu/cuda/samples.cuh"

namespace warpshop::filters {

/// A grid whose threads each take `columns` by `rows` pixels. Blocks grow taller where the picture is narrow.
inline cuda::Grid patch_grid(const ImageInfo& image, int columns, int rows, int widest = 256, int threads = 256) {
    const int across = divide_up(image.width, columns);
    const int block_width = std::min<int>(widest, std::bit_ceil(static_cast<unsigned>(across)));
    const int block_height = threads / block_width;
    return {divide_up(across, block_width), divide_up(image.height, rows * block_height),
            dim3(block_width, block_height), 50.0 * columns * rows};
}

/// The top left pixel of this thread's patch in such a grid.
__device__ __forceinline__ int2 patch_origin(cuda::Slice slice, int columns, int rows) {
    return {static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) * columns,
            static_cast<int>(slice.block_y() * blockDim.y + threadIdx.y) * rows};
}

}  // namespace warpshop::filters
