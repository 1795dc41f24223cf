#pragma once

#include "gpu/core/pixel.h"

namespace warpshop::cuda {

/// to_sample with no conversion instruction, which runs at an eighth of an addition's rate.
/// An integer sample is left in the low bits, under other bits that are not zero.
template <class T>
__device__ __forceinline__ uint32_t sample_bits(float level) {
    if constexpr (std::is_same_v<T, float>) {
        return __float_as_uint(level);
    } else {
        return __float_as_uint(__fadd_rd(__fadd_rd(fminf(fmaxf(level, 0.F), full_scale<T>), 0.5F), 0x1p23F));
    }
}

/// Neighbouring samples held in 32-bit registers and moved with one wide access. Index them with constants only.
template <class T, int Count>
struct Samples {
    static constexpr int bytes = sizeof(T) * Count;
    static constexpr int word_count = divide_up(bytes, 4);
    /// What biased() adds to a level: sums of a few biased samples stay exact, and differences lose the bias.
    static constexpr float bias = sizeof(T) == 1 ? 0x1p15F : 0.F;

    uint32_t words[word_count] = {};

    __device__ static Samples load(const void* address) {
        Samples samples;
        if constexpr (bytes < 4) {
            samples.words[0] = *static_cast<const std::conditional_t<bytes == 1, uint8_t, uint16_t>*>(address);
        } else {
#pragma unroll
            for (int i = 0; i < bytes / int{sizeof(Vector)}; ++i) {
                const Vector vector = static_cast<const Vector*>(address)[i];
                memcpy(samples.words + i * sizeof(Vector) / 4, &vector, sizeof vector);
            }
        }
        return samples;
    }

    __device__ void store(void* address) const {
        if constexpr (bytes < 4) {
            *static_cast<std::conditional_t<bytes == 1, uint8_t, uint16_t>*>(address) = words[0];
        } else {
#pragma unroll
            for (int i = 0; i < bytes / int{sizeof(Vector)}; ++i) {
                Vector vector;
                memcpy(&vector, words + i * sizeof(Vector) / 4, sizeof vector);
                static_cast<Vector*>(address)[i] = vector;
            }
        }
    }

    __device__ uint32_t bits(int i) const { return spread(i, 0); }

    __device__ T operator[](int i) const {
        if constexpr (std::is_same_v<T, float>) {
            return __uint_as_float(words[i]);
        } else {
            return bits(i);
        }
    }

    __device__ float level(int i) const {
        if constexpr (std::is_same_v<T, float>) {
            return __uint_as_float(words[i]);
        } else {
            return __uint_as_float(spread(i, 0x4B000000)) - 0x1p23F;
        }
    }

    /// level + bias, which takes one instruction for a byte.
    __device__ float biased(int i) const {
        if constexpr (sizeof(T) == 1) {
            return __uint_as_float(__byte_perm(words[i / 4], 0x47000000, 0x7604 | i % 4 << 4));
        } else {
            return level(i);
        }
    }

    /// Takes the low bits of `value`.
    __device__ void set_bits(int i, uint32_t value) {
        if constexpr (sizeof(T) == 1) {
            const int shift = 4 * (i % 4);
            words[i / 4] = __byte_perm(words[i / 4], value, (0x3210 & ~(0xF << shift)) | 4 << shift);
        } else if constexpr (sizeof(T) == 2) {
            words[i / 2] = __byte_perm(words[i / 2], value, i % 2 == 0 ? 0x3254 : 0x5410);
        } else {
            words[i] = value;
        }
    }

    __device__ void set(int i, T sample) {
        if constexpr (std::is_same_v<T, float>) {
            words[i] = __float_as_uint(sample);
        } else {
            set_bits(i, sample);
        }
    }

    __device__ void set_level(int i, float value) { set_bits(i, sample_bits<T>(value)); }

    /// Copies `part` to the samples from `first` on.
    template <int PartCount>
    __device__ void place(int first, const Samples<T, PartCount>& part) {
        if constexpr (sizeof(T) * PartCount % 4 == 0) {
#pragma unroll
            for (int i = 0; i < part.word_count; ++i) words[first * sizeof(T) / 4 + i] = part.words[i];
        } else {
            set_bits(first, part.words[0]);
        }
    }

private:
    using Vector = std::conditional_t<bytes % 16 == 0, uint4, std::conditional_t<bytes % 8 == 0, uint2, uint32_t>>;

    /// Sample i under the top bytes of `high`.
    __device__ uint32_t spread(int i, uint32_t high) const {
        if constexpr (sizeof(T) == 1) {
            return __byte_perm(words[i / 4], high, 0x7650 | i % 4);
        } else if constexpr (sizeof(T) == 2) {
            return __byte_perm(words[i / 2], high, i % 2 == 0 ? 0x7610 : 0x7632);
        } else {
            return words[i];
        }
    }
};

/// N pixels of a Pixel or Kind type.
template <class P, int N = 1>
using Pixels = Samples<typename P::Sample, P::channels * N>;

template <class P, int N = 1>
__device__ __forceinline__ Pixels<P, N> load_pixels(const ImageView& image, int x, int y) {
    return Pixels<P, N>::load(image.row<typename P::Sample>(y) + size_t{P::channels} * static_cast<unsigned>(x));
}

template <class P, int Count>
__device__ __forceinline__ void store_pixels(const ImageView& image, int x, int y,
                                             const Samples<typename P::Sample, Count>& pixels) {
    pixels.store(image.row<typename P::Sample>(y) + size_t{P::channels} * static_cast<unsigned>(x));
}

/// N neighbouring columns from a multiple of N on, which may reach past the image's edges.
template <class P, int N>
class Columns {
public:
    __device__ Columns(int first, int width, Border border) : inside_(first >= 0 && first + N <= width) {
#pragma unroll
        for (int i = 0; i < N; ++i) x_[i] = inside_ ? first : border_index(first + i, width, border);
    }

    __device__ Pixels<P, N> load(const ImageView& image, int y) const {
        if (inside_) return load_pixels<P, N>(image, x_[0], y);
        Pixels<P, N> pixels;
#pragma unroll
        for (int i = 0; i < N; ++i) pixels.place(i * P::channels, load_pixels<P>(image, x_[i], y));
        return pixels;
    }

private:
    bool inside_;
    int x_[N];
};

}  // namespace warpshop::cuda
