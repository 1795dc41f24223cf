#pragma once

#include "gpu/core/lane.h"
#include "gpu/select/arithmetic.h"

namespace warpshop::sam {

// Tokens lie in Z order: the bits of a token's number are those of its column and its row, in turn. So each square of
// 2, 4 or 8 tokens is a run of rows, and pooling, most windows and doubling the resolution move nothing.

WARPSHOP_HD int token_column(int token) {
    auto bits = static_cast<unsigned>(token) & 0x5555U;
    bits = (bits | bits >> 1U) & 0x3333U;
    bits = (bits | bits >> 2U) & 0x0F0FU;
    return static_cast<int>((bits | bits >> 4U) & 0xFFU);
}
WARPSHOP_HD int token_row(int token) { return token_column(token / 2); }

inline constexpr float log2_of_e = 1.44269504F;

/// The tail of the normal distribution is by Abramowitz and Stegun's 7.1.26, good to 1.5e-7.
template <class Real>
WARPSHOP_HD Real gelu(const Real& value) {
    const Real size = magnitude(value);
    const Real t = 1 / multiply_add(size, 0.231641888F, 1);
    Real sum = multiply_add(t, 0.530702715F, -0.726576014F);
    sum = multiply_add(sum, t, 0.710706871F);
    sum = multiply_add(sum, t, -0.142248368F);
    sum = multiply_add(sum, t, 0.127414796F);
    // Held above the denormal numbers, which are slow.
    const Real bell = power_of_two(larger_of(size * size * (-log2_of_e / 2), -60));
    return larger_of(value, 0) - size * t * sum * bell;
}

struct AddRows {
    Matrix first;
    Matrix second;
    Matrix out;
    Activation activation;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        Real sum = read_at(first.row(y), x) + read_at(second.row(y), x);
        if (activation == Activation::relu) sum = larger_of(sum, 0);
        if (activation == Activation::gelu) sum = gelu(sum);
        write_at(out.row(y), x, sum);
    }
};

struct PoolRows {
    Matrix in;
    Matrix out;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const auto at = [&](int corner) { return read_at(in.row(4 * y + corner), x); };
        write_at(out.row(y), x, larger_of(larger_of(at(0), at(1)), larger_of(at(2), at(3))));
    }
};

struct GatherRows {
    Matrix in;
    const int* places;
    const float* filler;
    Matrix out;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        write_at(out.row(y), x, read_at(places[y] < 0 ? filler : in.row(places[y]), x));
    }
};

/// A place is one line of one token's patch.
struct CutPatches {
    const uint8_t* view;
    int first;
    Matrix out;

    WARPSHOP_HD void operator()(int line, int token) const {
        // ImageNet's means and deviations, in levels.
        constexpr float means[] = {123.675F, 116.28F, 103.53F};
        constexpr float scales[] = {1 / 58.395F, 1 / 57.12F, 1 / 57.375F};
        const int left = patch_stride * token_column(first + token) - patch_side / 2;
        const int y = patch_stride * token_row(first + token) - patch_side / 2 + line;
        float* to = out.row(token) + ptrdiff_t{3} * patch_side * line;
        for (int x = left; x < left + patch_side; ++x) {
            WARPSHOP_UNROLL
            for (int c = 0; c < 3; ++c) {
                *to++ =
                    x < 0 || y < 0 ? 0 : (static_cast<float>(view[4 * (y * view_side + x) + c]) - means[c]) * scales[c];
            }
        }
    }
};

}  // namespace warpshop::sam
