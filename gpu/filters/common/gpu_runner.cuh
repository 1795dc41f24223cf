#pragma once

#include "gpu/core/filter.h"
#include "gpu/core/pixel.h"
#include "gpu/cuda/context.h"

namespace warpshop::filters {

/// Few, so that several blocks fit a multiprocessor even where each thread needs many registers.
inline constexpr int runner_threads = 128;

/// A thread a place, and a warp along a row, so that neighbouring threads touch neighbouring memory.
///
///     0 1 2 ... 127 | 0 1 2 ...   the thread at each place of a row
template <class Work>
__global__ void __launch_bounds__(runner_threads)
    each_place(cuda::Slice slice, int columns, int rows, const __grid_constant__ Work work) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = slice.block_y() * blockDim.y + threadIdx.y;
    if (x < columns && y < rows) work(x, y);
}

inline constexpr int square_side = 32;
inline constexpr int square_warps = 8;

/// A block works down a square, so that the rows which it has gathered from are still in the cache.
template <class Work>
__global__ void __launch_bounds__(square_side* square_warps)
    each_place_by_squares(cuda::Slice slice, int columns, int rows, const __grid_constant__ Work work) {
    const int x = blockIdx.x * square_side + threadIdx.x;
    const int top = slice.block_y() * square_side;
    if (x >= columns) return;
#pragma unroll 1
    for (int y = top + threadIdx.y; y < min(top + square_side, rows); y += square_warps) work(x, y);
}

/// Runs a portable filter as kernels; see portable.h.
class GpuRunner {
public:
    explicit GpuRunner(const Job& job) : gpu_(*job.gpu) {}

    template <class Work>
    void each(const char* name, int columns, int rows, double cost, const Work& work) {
        const int across = columns > 64 ? runner_threads : 32;
        const int down = runner_threads / across;
        gpu_.launch(name, each_place<Work>,
                    {divide_up(columns, across), divide_up(rows, down), dim3(across, down), cost}, columns, rows, work);
    }

    template <class Work>
    void each_gathering(const char* name, int columns, int rows, double cost, const Work& work) {
        gpu_.launch(name, each_place_by_squares<Work>,
                    {divide_up(columns, square_side), divide_up(rows, square_side), dim3(square_side, square_warps),
                     cost * square_side / square_warps},
                    columns, rows, work);
    }

    template <class Work>
    void each_lane(const char* name, int columns, int rows, double cost, const Work& work) {
        each(name, columns, rows, cost, work);
    }

    template <class T>
    T* scratch(size_t slot, size_t count) {
        return reinterpret_cast<T*>(gpu_.scratch(slot, count * sizeof(T)));
    }

    template <class T>
    const T* upload(size_t slot, const std::vector<T>& values) {
        return gpu_.upload(slot, values);
    }

    const float* share(const LookUpTable& table) { return gpu_.keep(table); }

private:
    cuda::Context& gpu_;
};

}  // namespace warpshop::filters
