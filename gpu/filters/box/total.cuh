#pragma once

#include "gpu/core/pixel.h"

namespace warpshop::filters::box {

/// The textbook variants' sum of pixels: exact for integers, and weighted by alpha where there is one.
template <class K>
struct Total {
    using Sample = typename K::Sample;
    using Pixel = typename K::Pixel;
    static constexpr bool is_float = std::is_same_v<Sample, float>;
    /// Enough for a line of 2001 pixels, and for a square of them.
    using LineNumber = std::conditional_t<is_float, double,
                                          std::conditional_t<K::has_alpha && sizeof(Sample) == 2, uint64_t, uint32_t>>;
    using SquareNumber =
        std::conditional_t<is_float, double,
                           std::conditional_t<K::has_alpha || sizeof(Sample) == 2, uint64_t, uint32_t>>;
    using Line = warpshop::Pixel<LineNumber, K::channels>;
    using Square = warpshop::Pixel<SquareNumber, K::channels>;

    __device__ static Line weighted(const Pixel& pixel) {
        Line term;
        for (int c = 0; c < K::channels; ++c) {
            term.c[c] = pixel.c[c];
            if (K::has_alpha && c < 3) term.c[c] *= pixel.c[K::channels - 1];
        }
        return term;
    }

    template <class Sum>
    __device__ static void add(Sum& sum, const Line& term) {
        for (int c = 0; c < K::planes; ++c) sum.c[c] += term.c[c];
    }

    template <class Sum>
    __device__ static void subtract(Sum& sum, const Line& term) {
        for (int c = 0; c < K::planes; ++c) sum.c[c] -= term.c[c];
    }

    __device__ static Pixel mean(const Square& sum, int radius) {
        const SquareNumber area = (2 * radius + 1) * (2 * radius + 1);
        Pixel pixel;
        for (int c = 0; c < K::planes; ++c) {
            const SquareNumber weight = K::has_alpha && c < 3 ? sum.c[K::channels - 1] : area;
            pixel.c[c] = weight != 0 ? (sum.c[c] + (is_float ? 0 : weight / 2)) / weight : 0;
        }
        if constexpr (K::planes == 3) pixel.c[3] = full_scale<Sample>;
        return pixel;
    }
};

}  // namespace warpshop::filters::box
