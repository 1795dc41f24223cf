#pragma once

#include "gpu/core/filter.h"
#include "gpu/filters/common/weighted_sum.cuh"

namespace warpshop::filters::gaussian {

/// Turns the blur into an unsharp mask. The threshold is in levels.
struct Sharpening {
    bool on = false;
    float amount = 0;
    float threshold = 0;

    __device__ float operator()(float level, float blurred) const {
        const float detail = level - blurred;
        return fmaf(amount, copysignf(fmaxf(fabsf(detail) - threshold, 0.F), detail), level);
    }

    /// Puts the results into `pixels`, which hold the originals if it is on.
    template <class K, int Count>
    __device__ void finish(const WeightedSum<K> (&blurred)[Count], cuda::Pixels<K, Count>& pixels) const {
        using Plain = Kind<typename K::Sample, K::Pixel::colors>;
        WeightedSum<Plain> colors[Count];
#pragma unroll
        for (int i = 0; i < Count; ++i) {
            // One quick division serves the three colours.
            const float per_alpha = __fdividef(1, blurred[i].alpha());
            const bool is_visible = fabsf(blurred[i].alpha()) > 1e-30F;
#pragma unroll
            for (int c = 0; c < Plain::planes; ++c) {
                const float sum = blurred[i].planes[c];
                colors[i].planes[c] = !K::has_alpha ? sum : is_visible ? __fmul_rn(sum, per_alpha) : 0;
            }
        }
        if (on) {
#pragma unroll
            for (int i = 0; i < Count; ++i) {
#pragma unroll
                for (int c = 0; c < Plain::planes; ++c) {
                    const int index = K::channels * i + c;
                    pixels.set_level(index, (*this)(pixels.level(index), colors[i].color(c)));
                }
            }
        } else {
#pragma unroll
            for (int i = 0; i < Count; ++i) {
                colors[i].template write<K::has_alpha>(pixels, i);
                if constexpr (K::has_alpha) pixels.set_level(4 * i + 3, blurred[i].alpha());
            }
        }
    }
};

/// A float colour, as a change of depth would leave it.
template <class T>
__device__ __forceinline__ cuda::Samples<T, 4> rounded_to(const cuda::Samples<float, 4>& pixel, bool has_alpha) {
    cuda::Samples<T, 4> rounded;
#pragma unroll
    for (int c = 0; c < 4; ++c)
        rounded.set_level(c, c < 3 || has_alpha ? __fmul_rn(pixel.level(c), full_scale<T>) : full_scale<T>);
    return rounded;
}

/// Stores those of `Rows` rows of `Columns` pixels that lie in the picture. Their blur is `sum_at(row, column)`.
template <class K, int Rows, int Columns, class SumAt>
__device__ __forceinline__ void store_patch(const SumAt& sum_at, const ImageView& input, const ImageView& output, int x,
                                            int y, const Sharpening& sharpening) {
    cuda::Pixels<K, Columns> pixels[Rows];
    if (sharpening.on) {
#pragma unroll
        for (int row = 0; row < Rows; ++row)
            pixels[row] = cuda::load_pixels<K, Columns>(input, x, max(0, min(y + row, input.info.height - 1)));
    }
    const auto store_rows = [&]<class T>(T) {
#pragma unroll
        for (int row = 0; row < Rows; ++row) {
            WeightedSum<K> sums[Columns];
#pragma unroll
            for (int column = 0; column < Columns; ++column) sums[column] = sum_at(row, column);
            sharpening.finish(sums, pixels[row]);
            if (y + row < 0 || y + row >= output.info.height) continue;
            if constexpr (std::is_same_v<T, typename K::Sample>) {
                cuda::store_pixels<K>(output, x, y + row, pixels[row]);
            } else {
                cuda::store_pixels<Pixel<T, 4>>(output, x, y + row, rounded_to<T>(pixels[row], K::has_alpha));
            }
        }
    };
    if constexpr (std::is_same_v<typename K::Pixel, Pixel<float, 4>>) {
        if (output.info.depth() == Depth::u8) return store_rows(uint8_t{});
        if (output.info.depth() == Depth::u16) return store_rows(uint16_t{});
    }
    store_rows(typename K::Sample{});
}

/// Blurs by the step's `sigma`, with the fastest kernel that takes it.
void blur(const Job& job, const Sharpening& sharpening);
/// For taps that follow a bell curve of that sigma, all but the last.
void blur_at_full_size(const Job& job, double sigma, const std::vector<float>& taps, const Sharpening& sharpening);

/// The same, for a radius of at least narrowest_in_chunks.
void blur_in_chunks(const Job& job, double sigma, const std::vector<float>& taps, const Sharpening& sharpening);
inline constexpr int narrowest_in_chunks = 8;

/// False, with nothing done, unless the card has tensor cores, the taps suit them, and the picture is 8-bit.
bool blur_with_matrices(const Job& job, const std::vector<float>& taps, const Sharpening& sharpening);
/// False, with nothing done, unless a quarter of the size keeps the result within a level.
bool blur_reduced(const Job& job, const Sharpening& sharpening);

}  // namespace warpshop::filters::gaussian
