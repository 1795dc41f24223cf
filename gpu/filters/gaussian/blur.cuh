#pragma once

#include "gpu/core/filter.h"
#include "gpu/filters/common/weighted_sum.cuh"
#include "gpu/filters/gaussian/taps.h"

namespace warpshop::filters::gaussian {

/// Has the device's cache load what will be read soon. Unlike a load, it holds no register meanwhile.
__device__ __forceinline__ void prefetch(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// For a value that is not denormal.
__device__ __forceinline__ float quick_inverse(float value) {
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
    return inverse;
}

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
            const bool is_visible = fabsf(blurred[i].alpha()) > 1e-30F;
            const float per_alpha = is_visible ? quick_inverse(blurred[i].alpha()) : 0;
#pragma unroll
            for (int c = 0; c < Plain::planes; ++c) {
                const float sum = blurred[i].planes[c];
                colors[i].planes[c] = K::has_alpha ? __fmul_rn(sum, per_alpha) : sum;
                // Zero times a NaN is no zero.
                if (K::has_alpha && std::is_same_v<typename K::Sample, float> && !is_visible) colors[i].planes[c] = 0;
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

/// The pixels that combined.cu may sharpen too far off: those whose blurred alpha is below a share of their own.
struct Doubt {
    /// On the device: whether the picture has any. Null where none is in doubt.
    int* is_raised = nullptr;
    float share = 0;

    __device__ bool covers(float own_alpha, float blurred_alpha) const { return blurred_alpha < share * own_alpha; }
};

struct EveryRow {
    template <class Originals, class Sums>
    __device__ bool operator()(const Originals&, const Sums&) const {
        return true;
    }
};

/// Stores those of `Rows` rows of `Columns` pixels that lie in the picture, and for which `is_wanted(originals, sums)`.
/// Their blur is `sum_at(row, column)`.
template <class K, int Rows, int Columns, class SumAt, class IsWanted = EveryRow>
__device__ __forceinline__ void store_patch(const SumAt& sum_at, const ImageView& input, const ImageView& output, int x,
                                            int y, const Sharpening& sharpening, const IsWanted& is_wanted = {}) {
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
            const bool is_stored = y + row >= 0 && y + row < output.info.height && is_wanted(pixels[row], sums);
            sharpening.finish(sums, pixels[row]);
            if (!is_stored) continue;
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
void blur_at_full_size(const Job& job, const Bell& bell, const Sharpening& sharpening);

/// A radius of 8 or less is only for finite floats. The output may be the input, unless it sharpens. With a doubt, it
/// makes only the pixels that are in it.
void blur_in_chunks(const Job& job, const Bell& down, const Bell& across, const Sharpening& sharpening,
                    const Doubt& doubt = {});

/// False, with nothing done, unless the card has tensor cores, the taps suit them, and the picture is 8-bit.
bool blur_with_matrices(const Job& job, const std::vector<float>& taps, const Sharpening& sharpening);
/// The same, for sharpening an 8-bit picture with alpha.
bool sharpen_with_halves(const Job& job, const std::vector<float>& taps, const Sharpening& sharpening);
/// False, with nothing done, unless the picture has integers, and cells along one axis keep it within a level.
bool blur_combined(const Job& job, const Bell& bell, const Sharpening& sharpening);
/// False, with nothing done, unless a quarter of the size keeps the result within a level.
bool blur_reduced(const Job& job, const Sharpening& sharpening);

}  // namespace warpshop::filters::gaussian
