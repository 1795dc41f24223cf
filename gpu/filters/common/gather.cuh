#pragma once

// Why it is fast: it is a copy whose source moves. A thread starts the loads for four rows before it stores any, and
// stores at least 8 bytes at once, however its source is aligned.
//
//     source   . . 0 0 1 1 2 2 . .      thread n loads its pixels one by one
//     output   0 0 1 1 2 2              and stores them together

#include "gpu/filters/common/tiling.cuh"

namespace warpshop::filters {

/// Output pixel (x, y) is input pixel (left + step_x·x, top + step_y·y).
struct Shift {
    int left;
    int top;
    int step_x = 1;
    int step_y = 1;

    __device__ int source_x(int x) const { return left + step_x * x; }
    __device__ int source_y(int y) const { return top + step_y * y; }
};

template <class P>
inline constexpr int gathered_columns = std::max<int>(1, 8 / sizeof(P));
inline constexpr int gathered_rows = 4;

template <class P, class Map>
__global__ void gather_pixels(cuda::Slice slice, ImageView input, ImageView output, Map map) {
    constexpr int columns = gathered_columns<P>;
    const auto [x, y] = patch_origin(slice, columns, gathered_rows);
    if (x >= output.info.width) return;

    int source_x[columns];
#pragma unroll
    for (int i = 0; i < columns; ++i) source_x[i] = map.source_x(min(x + i, output.info.width - 1));
    cuda::Pixels<P, columns> rows[gathered_rows];
#pragma unroll
    for (int row = 0; row < gathered_rows; ++row) {
        const int source_y = map.source_y(min(y + row, output.info.height - 1));
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            rows[row].place(i * P::channels, cuda::load_pixels<P>(input, source_x[i], source_y));
        }
    }
#pragma unroll
    for (int row = 0; row < gathered_rows; ++row) {
        if (y + row < output.info.height) cuda::store_pixels<P>(output, x, y + row, rows[row]);
    }
}

/// Copies pixels unchanged from where `map` says. Loads are single pixels, as the source may be aligned in any way;
/// neighbouring threads still read neighbouring addresses, and all of a thread's loads start before its first store.
template <class Map>
void gather(cuda::Context& gpu, const char* name, const ImageView& input, const ImageView& output, const Map& map) {
    visit_pixel(output.info, [&]<class P>(P) {
        gpu.launch(name, gather_pixels<P, Map>, patch_grid(output.info, gathered_columns<P>, gathered_rows), input,
                   output, map);
    });
}

}  // namespace warpshop::filters
