#pragma once

// A picture is reduced to cells, and enlarged from them, with the quadratic B-spline. A cell holds levels, as floats.

#include "gpu/cuda/context.h"
#include "gpu/filters/gaussian/blur.cuh"
#include "gpu/filters/gaussian/taps.h"

namespace warpshop::filters::gaussian {

/// The outermost cells hold only the picture's edge, so that repeating them is repeating that.
inline constexpr int rim = 2;
/// A warp's first and last lanes only serve their neighbours.
inline constexpr int cells_a_warp = cuda::warp_size - 2;

inline int cells_along(int pixels, int side) { return divide_up(pixels, side) + 2 * rim; }

/// What is left of a blur for the cells: it is narrower by the two splines' variance.
inline Bell bell_of_cells(double sigma, int side) {
    constexpr double splines_variance = 0.5;
    const double narrower = std::sqrt(sigma * sigma / (side * side) - splines_variance);
    return {narrower, taps_of(narrower, (radius_of(sigma) + 0.5) / side)};
}

template <class K>
using Cell = Pixel<float, K::channels>;

/// Between a pixel at that place within its cell, and the cell `away` (-1, 0 or 1) from there.
template <int Side>
__device__ constexpr float spline(int place, int away) {
    const float from_middle = (place + 0.5F) / Side - 0.5F;
    const float towards = 0.5F + away * from_middle;
    return away == 0 ? 0.75F - from_middle * from_middle : 0.5F * towards * towards;
}

template <class K>
__device__ __forceinline__ Cell<K> cell_of(const WeightedSum<K>& sum) {
    Cell<K> cell;
#pragma unroll
    for (int c = 0; c < K::channels; ++c) cell.c[c] = c < 3 ? sum.color(c) : sum.alpha();
    return cell;
}

/// A warp's lanes make neighbouring cells of one row. A lane's own pixels are `pixel_at(0)` and on.
template <class K, int Side, class PixelAt>
__device__ __forceinline__ Cell<K> cell_in_row(const PixelAt& pixel_at, float gain) {
    // Of the cell before the lane's own, of that, and of the next.
    WeightedSum<K> shares[3];
#pragma unroll
    for (int i = 0; i < 3 * Side; ++i) shares[i % 3].add(pixel_at(i / 3), spline<Side>(i / 3, i % 3 - 1) * gain / Side);
    WeightedSum<K> sum = shares[1];
#pragma unroll
    for (int plane = 0; plane < K::planes; ++plane) {
        sum.planes[plane] += __shfl_down_sync(cuda::all_lanes, shares[0].planes[plane], 1) +
                             __shfl_up_sync(cuda::all_lanes, shares[2].planes[plane], 1);
    }
    return cell_of(sum);
}

template <class K>
__device__ __forceinline__ WeightedSum<K> sum_of(const Cell<K> cell) {
    WeightedSum<K> sum;
    const float weight = (K::has_alpha ? cell.c[K::channels - 1] : 1) * (1 / WeightedSum<K>::to_level);
#pragma unroll
    for (int c = 0; c < K::planes; ++c) sum.planes[c] = cell.c[c] * (c < 3 ? weight : weight_gain<K>);
    return sum;
}

}  // namespace warpshop::filters::gaussian
