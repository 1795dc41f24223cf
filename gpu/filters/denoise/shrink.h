#pragma once

#include <cfloat>
#include <utility>

#include "gpu/filters/common/portable.h"

namespace warpshop::filters::denoise {

inline constexpr int side = 8;

/// Floats with a mirrored margin, so that no square needs a test for the picture's edge. They lie one above another.
struct Planes {
    float* data;
    int width;
    int height;

    WARPSHOP_HD float* at(int plane, int x, int y) const {
        return data + (static_cast<size_t>(plane) * height + y) * width + x;
    }
};

/// The orthonormal basis: `basis(k, n)` is the k-th cosine at pixel n.
WARPSHOP_HD constexpr float basis(int k, int n) {
    constexpr float half_cosines[] = {
        0.5F, 0.49039264F, 0.46193977F, 0.41573481F, 0.35355339F, 0.27778512F, 0.19134172F, 0.09754516F, 0};
    const int sixteenths = k == 0 ? 4 : (2 * n + 1) * k % 32;
    const int folded = sixteenths > 16 ? 32 - sixteenths : sixteenths;
    return folded > 8 ? -half_cosines[16 - folded] : half_cosines[folded];
}

template <class Real>
WARPSHOP_HD Real sum_of_four(const Real* values, int stride, float first, float second, float third, float fourth) {
    return multiply_add(
        fourth, values[3 * stride],
        multiply_add(third, values[2 * stride], multiply_add(second, values[stride], first * values[0])));
}

/// Of eight values `Stride` apart. Even cosines are symmetric and odd ones are not, which halves the products.
template <int Stride, class Real, int... K>
WARPSHOP_HD void forward_dct(Real* values, std::integer_sequence<int, K...> /*coefficients*/) {
    const Real parts[] = {(K % 2 == 0 ? values[K / 2 * Stride] + values[(7 - K / 2) * Stride]
                                      : values[K / 2 * Stride] - values[(7 - K / 2) * Stride])...};
    ((values[K * Stride] = sum_of_four(parts + K % 2, 2, basis(K, 0), basis(K, 1), basis(K, 2), basis(K, 3))), ...);
}

template <int Stride, class Real, int... N>
WARPSHOP_HD void inverse_dct(Real* values, std::integer_sequence<int, N...> /*pixels*/) {
    const Real parts[] = {sum_of_four(values + N % 2 * Stride, 2 * Stride, basis(N % 2, N / 2), basis(2 + N % 2, N / 2),
                                      basis(4 + N % 2, N / 2), basis(6 + N % 2, N / 2))...};
    ((values[N * Stride] =
          N < 4 ? parts[2 * N % 8] + parts[2 * N % 8 + 1] : parts[2 * (7 - N) % 8] - parts[2 * (7 - N) % 8 + 1]),
     ...);
}

/// sin², so that two squares half a side apart add up to 1.
WARPSHOP_HD constexpr float window(int n) {
    constexpr float rise[] = {0.03806023F, 0.30865828F, 0.69134172F, 0.96193977F};
    return rise[n < 4 ? n : 7 - n];
}

inline constexpr int grids = 8;
WARPSHOP_HD constexpr int grid_top(int grid) { return grid / 2 * 2; }
WARPSHOP_HD constexpr int grid_left(int grid) { return grid_top(grid) % 4 + grid % 2 * 4; }

/// Turns a square's pixels into its share of the result. In a kernel it stays in registers.
template <class Real>
WARPSHOP_HD void shrink_square(Real (&square)[side * side], float threshold) {
    constexpr std::make_integer_sequence<int, side> eight;
    WARPSHOP_UNROLL
    for (int line = 0; line < side; ++line) forward_dct<side>(square + line, eight);
    WARPSHOP_UNROLL
    for (int line = 0; line < side; ++line) forward_dct<1>(square + line * side, eight);

    const Real mean = square[0];
    const float per_threshold = 1 / held_within(threshold, 1e-30F, FLT_MAX);
    WARPSHOP_UNROLL
    for (Real& amplitude : square) {
        const Real ratio = amplitude * per_threshold;
        amplitude -= quick_quotient(amplitude, 1 + ratio * ratio * (ratio * ratio));
    }
    square[0] = mean;

    WARPSHOP_UNROLL
    for (int line = 0; line < side; ++line) inverse_dct<1>(square + line * side, eight);
    WARPSHOP_UNROLL
    for (int line = 0; line < side; ++line) inverse_dct<side>(square + line, eight);
    WARPSHOP_UNROLL
    for (int line = 0; line < side; ++line) {
        WARPSHOP_UNROLL
        for (int n = 0; n < side; ++n) square[line * side + n] *= window(line) / 2 * window(n);
    }
}

/// Adds one grid's share. A lane takes a whole square, and the squares of one grid do not overlap.
struct Shrink {
    Planes noisy;
    Planes clean;
    const float* thresholds;
    int square_rows;
    int grid;

    template <class Column, class Real = RealAt<Column>>
    void operator()(Column column, int stacked_row) const {
        const int plane = stacked_row / square_rows;
        const int top = stacked_row % square_rows * side + grid_top(grid);
        Real square[side * side];
        for (int line = 0; line < side; ++line)
            read_eight(noisy.at(plane, grid_left(grid), top + line), column, square + line * side);
        shrink_square(square, thresholds[plane]);
        for (int line = 0; line < side; ++line)
            add_eight(clean.at(plane, grid_left(grid), top + line), column, square + line * side);
    }
};

}  // namespace warpshop::filters::denoise
