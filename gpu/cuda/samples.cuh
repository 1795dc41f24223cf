#pragma once

#include "gpu/core/pixel.h"
#include "gpu/cuda/bytes.cuh"

namespace warpshop::cuda {

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xFFFFFFFF;

/// sample_bits for an integer sample, of a level that cannot be negative.
template <class T>
__device__ __forceinline__ uint32_t positive_sample_bits(float level) {
    return __float_as_uint(__fadd_rd(__fadd_rd(fminf(level, full_scale<T>), 0.5F), 0x1p23F));
}

/// to_sample with no conversion instruction, which runs at an eighth of an addition's rate.
/// An integer sample is left in the low bits, under other bits that are not zero.
template <class T>
__device__ __forceinline__ uint32_t sample_bits(float level) {
    if constexpr (std::is_same_v<T, float>) {
        return __float_as_uint(level);
    } else {
        return positive_sample_bits<T>(fmaxf(level, 0.F));
    }
}

/// Neighbouring samples held in 32-bit registers and moved with one wide access. Index them with constants only.
template <class T, int Count>
struct Samples {
    static constexpr int bytes = sizeof(T) * Count;
    static constexpr int word_count = divide_up(bytes, 4);

    uint32_t words[word_count] = {};

    __device__ static Samples load(const void* address) {
        Samples samples;
        if constexpr (bytes < 3) {
            samples.words[0] = *static_cast<const Part*>(address);
        } else if constexpr (bytes % 4 != 0) {
#pragma unroll
            for (int i = 0; i < Count; ++i) samples.set(i, static_cast<const T*>(address)[i]);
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
        if constexpr (bytes % 4 != 0) {
#pragma unroll
            for (int at = 0; at < bytes; at += sizeof(Part))
                static_cast<Part*>(address)[at / sizeof(Part)] = words[at / 4] >> 8 * (at % 4);
        } else {
#pragma unroll
            for (int i = 0; i < bytes / int{sizeof(Vector)}; ++i) {
                Vector vector;
                memcpy(&vector, words + i * sizeof(Vector) / 4, sizeof vector);
                static_cast<Vector*>(address)[i] = vector;
            }
        }
    }

    /// For a result that should not push rows that are still needed out of the cache.
    __device__ void store_past_cache(void* address) const {
#pragma unroll
        for (int i = 0; i < bytes / int{sizeof(Vector)}; ++i) {
            Vector vector;
            memcpy(&vector, words + i * sizeof(Vector) / 4, sizeof vector);
            __stcs(static_cast<Vector*>(address) + i, vector);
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
            return __uint_as_float(spread(i, two_to_the_23)) - 0x1p23F;
        }
    }

    /// An integer's level times `factor`, rounded once, as __fmul_rn gives it.
    __device__ float product(int i, float factor) const {
        return __fmaf_rn(__uint_as_float(spread(i, two_to_the_23)), factor, -0x1p23F * factor);
    }

    /// An integer's bits read as a denormal float: level / 2^149, with no conversion. GPUs multiply those at full
    /// speed, but --use_fast_math and --ftz would read them as 0, so no kernel may be built with either.
    __device__ float tiny(int i) const { return __uint_as_float(bits(i)); }

    /// Takes the low bits of `value`.
    __device__ void set_bits(int i, uint32_t value) {
        if constexpr (sizeof(T) == 1) {
            words[i / 4] = with_byte(words[i / 4], i % 4, value);
        } else if constexpr (sizeof(T) == 2) {
            words[i / 2] = with_half(words[i / 2], i % 2, value);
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
#pragma unroll
            for (int i = 0; i < PartCount; ++i) set_bits(first + i, part.bits(i));
        }
    }

private:
    using Vector = std::conditional_t<bytes % 16 == 0, uint4, std::conditional_t<bytes % 8 == 0, uint2, uint32_t>>;
    /// For what is no whole number of words.
    using Part = std::conditional_t<bytes % 2 == 0, uint16_t, uint8_t>;

    /// Sample i under the top bytes of `high`.
    __device__ uint32_t spread(int i, uint32_t high) const {
        if constexpr (Count == 1 && sizeof(T) < 4) {
            return words[0] | high;
        } else if constexpr (sizeof(T) == 1) {
            return byte_into(words[i / 4], i % 4, high);
        } else if constexpr (sizeof(T) == 2) {
            return half_into(words[i / 2], i % 2, high);
        } else {
            return words[i];
        }
    }
};

/// border_index, mirrored or wrapped, for unrolled code, which would otherwise hold a division for each index.
__device__ __noinline__ inline int folded_index(int index, int size, Border border) {
    // Within one picture of the edge no division is needed either.
    if (index > -size && index < 0) return border == Border::wrap ? index + size : -index;
    if (index >= size && index < 2 * size - 1) return border == Border::wrap ? index - size : 2 * size - 2 - index;
    return border_index(index, size, border);
}

__device__ __forceinline__ int outside_index(int index, int size, Border border) {
    if (border == Border::clamp || (index >= 0 && index < size)) return max(0, min(index, size - 1));
    return folded_index(index, size, border);
}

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

template <class P, int Count>
__device__ __forceinline__ P get_pixel(const Samples<typename P::Sample, Count>& pixels, int index) {
    P pixel;
#pragma unroll
    for (int c = 0; c < P::channels; ++c) pixel.c[c] = pixels[P::channels * index + c];
    return pixel;
}

template <class P, int Count>
__device__ __forceinline__ void set_pixel(Samples<typename P::Sample, Count>& pixels, int index, const P& pixel) {
#pragma unroll
    for (int c = 0; c < P::channels; ++c) pixels.set(P::channels * index + c, pixel.c[c]);
}

/// N neighbouring columns from a multiple of N on, which may reach past the image's edges, in each of the rows `ys`.
/// One branch around all the loads lets them fly together.
template <class P, int N, int Rows>
__device__ __forceinline__ void load_columns(const ImageView& image, int x, const int (&ys)[Rows], Border border,
                                             Pixels<P, N> (&rows)[Rows]) {
    if (x >= 0 && x + N <= image.info.width) {
#pragma unroll
        for (int row = 0; row < Rows; ++row) rows[row] = load_pixels<P, N>(image, x, ys[row]);
        return;
    }
#pragma unroll
    for (int row = 0; row < Rows; ++row) rows[row] = {};
#pragma unroll
    for (int i = 0; i < N; ++i) {
        const int column = outside_index(x + i, image.info.width, border);
#pragma unroll
        for (int row = 0; row < Rows; ++row) rows[row].place(i * P::channels, load_pixels<P>(image, column, ys[row]));
    }
}

/// The block's dynamic shared memory.
template <class T>
__device__ __forceinline__ T* shared_array() {
    extern __shared__ uint4 shared_memory[];
    return reinterpret_cast<T*>(shared_memory);
}

}  // namespace warpshop::cuda
