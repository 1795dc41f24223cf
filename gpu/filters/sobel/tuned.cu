// Why it is fast: a thread makes a whole patch. It starts all its loads at once, one wide one for each row, so there
// are enough bytes in flight to keep memory busy, and the sums that neighbouring pixels share are computed once, in
// registers. 8-bit gray leaves time for only about twenty instructions a pixel, so it is done two pixels at a time in
// half precision, which is exact here: no sum passes 2040.

#include <cuda_fp16.h>

#include "gpu/filters/common/knob.h"
#include "gpu/filters/common/tiling.cuh"
#include "gpu/filters/sobel/edges.cuh"

namespace warpshop::filters::sobel {
namespace {

using Gray8 = Pixel<uint8_t, 1>;

/// A thread's input: its columns in each row, with the pixel before and the pixel after them.
template <class P>
struct Patch {
    static constexpr int columns = sizeof(P) == 1 ? SOBEL_COLUMNS : 16 / std::min<int>(sizeof(P), 8);
    static constexpr int rows = sizeof(P) <= 4 ? SOBEL_ROWS : sizeof(P) == 8 ? 4 : 2;

    cuda::Pixels<P, columns> middle[rows + 2];
    cuda::Pixels<P> before[rows + 2];
    cuda::Pixels<P> after[rows + 2];

    __device__ Patch(const ImageView& image, int x, int y) {
        int ys[rows + 2];
#pragma unroll
        for (int row = 0; row < rows + 2; ++row) ys[row] = max(0, min(y + row - 1, image.info.height - 1));
        cuda::load_columns<P, columns>(image, x, ys, Border::clamp, middle);
#pragma unroll
        for (int row = 0; row < rows + 2; ++row) {
            before[row] = cuda::load_pixels<P>(image, max(x - 1, 0), ys[row]);
            after[row] = cuda::load_pixels<P>(image, min(x + columns, image.info.width - 1), ys[row]);
        }
    }

    /// Columns run from -1 to `columns`.
    __device__ P at(int row, int column) const {
        if (column < 0) return cuda::get_pixel<P>(before[row], 0);
        return column < columns ? cuda::get_pixel<P>(middle[row], column) : cuda::get_pixel<P>(after[row], 0);
    }
};

template <class E>
__global__ void __launch_bounds__(256) patches(cuda::Slice slice, ImageView input, ImageView output, float scale) {
    using Source = Patch<typename E::In>;
    const auto [x, y] = patch_origin(slice, Source::columns, Source::rows);
    if (x >= output.info.width || y >= output.info.height) return;
    const Source source(input, x, y);

    // Unrolled, the neighbourhoods overlap in plain sight, and the compiler computes what they share once.
#pragma unroll
    for (int row = 0; row < Source::rows; ++row) {
        cuda::Pixels<typename E::Out, Source::columns> results;
#pragma unroll
        for (int column = 0; column < Source::columns; ++column) {
            typename E::Levels around[3][3];
#pragma unroll
            for (int i = 0; i < 9; ++i) around[i / 3][i % 3] = E::levels(source.at(row + i / 3, column + i % 3 - 1));
            cuda::set_pixel(results, column, E::result(around, source.at(row + 1, column), scale));
        }
        if (y + row < output.info.height) cuda::store_pixels<typename E::Out>(output, x, y + row, results);
    }
}

/// The bit patterns 0 to 2047 are the halves n / 2^24, so a byte widened with zeros is already a number.
__device__ __forceinline__ half2 as_halves(uint32_t bits) { return reinterpret_cast<const half2&>(bits); }
__device__ __forceinline__ uint32_t as_bits(half2 halves) { return reinterpret_cast<const uint32_t&>(halves); }

/// The horizontal halves of both gradients, for the even and the odd pixels of one word.
struct RowSums {
    half2 slope[2];
    half2 blur[2];

    __device__ RowSums(const Patch<Gray8>& source, int row, int word) {
        constexpr int last = Patch<Gray8>::columns / 4 - 1;
        const uint32_t* words = source.middle[row].words;
        const auto even = [&](int index) { return words[index] & 0x00FF00FF; };
        const auto odd = [&](int index) { return __byte_perm(words[index], 0, 0x4341); };
        const uint32_t left = word == 0 ? __byte_perm(source.before[row].words[0], odd(0), 0x5410)
                                        : __byte_perm(odd(word - 1), odd(word), 0x5432);
        const uint32_t right =
            __byte_perm(even(word), word == last ? source.after[row].words[0] : even(word + 1), 0x5432);
        const half2 pairs[4] = {as_halves(left), as_halves(even(word)), as_halves(odd(word)), as_halves(right)};
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            slope[i] = pairs[i + 2] - pairs[i];
            blur[i] = __hfma2(pairs[i + 1], __float2half2_rn(2), pairs[i] + pairs[i + 2]);
        }
    }
};

/// Two sums in, two bytes out, each in its half of the word.
template <bool Scaled>
__device__ __forceinline__ uint32_t saturate_pair(uint32_t sums, float scale) {
    if constexpr (!Scaled) return __vminu2(sums, 0x00FF00FF);
    const auto scaled = [&](int half) {
        const float biased = __uint_as_float(__byte_perm(sums, 0x4B000000, half == 0 ? 0x7610 : 0x7632));
        // Taking off the bias inside the multiply-add leaves the float product, rounded once.
        return __float_as_uint(__fadd_rd(fminf(fmaf(biased, scale, -0x1p23F * scale), 255.F), 0x1p23F));
    };
    return __byte_perm(scaled(0), scaled(1), 0x5410);
}

template <bool Scaled>
__global__ void __launch_bounds__(256)
    gray8_patches(cuda::Slice slice, ImageView input, ImageView output, float scale) {
    using Source = Patch<Gray8>;
    const auto [x, y] = patch_origin(slice, Source::columns, Source::rows);
    if (x >= output.info.width || y >= output.info.height) return;
    const Source source(input, x, y);

#pragma unroll
    for (int row = 0; row < Source::rows; ++row) {
        cuda::Pixels<Gray8, Source::columns> results;
#pragma unroll
        for (int word = 0; word < results.word_count; ++word) {
            const RowSums above(source, row, word);
            const RowSums level(source, row + 1, word);
            const RowSums below(source, row + 2, word);
            uint32_t pairs[2];
#pragma unroll
            for (int i = 0; i < 2; ++i) {
                const half2 across = __hfma2(level.slope[i], __float2half2_rn(2), above.slope[i] + below.slope[i]);
                const half2 down = below.blur[i] - above.blur[i];
                pairs[i] = saturate_pair<Scaled>(as_bits(__habs2(across) + __habs2(down)), scale);
            }
            results.words[word] = __byte_perm(pairs[0], pairs[1], 0x6240);
        }
        if (y + row < output.info.height) cuda::store_pixels<Gray8>(output, x, y + row, results);
    }
}

}  // namespace

void run_tuned(const Job& job) {
    const float scale = scale_of(job.step);
    visit_edges(job, [&]<class E>(E) {
        using Source = Patch<typename E::In>;
        const cuda::Grid grid =
            patch_grid(job.output.info, Source::columns, Source::rows, knob("WIDE", 32), knob("THREADS", 128));
        if constexpr (std::is_same_v<typename E::In, Gray8>) {
            job.gpu->launch("sobel_patches", scale == 1 ? gray8_patches<false> : gray8_patches<true>, grid, job.input,
                            job.output, scale);
        } else {
            job.gpu->launch("sobel_patches", patches<E>, grid, job.input, job.output, scale);
        }
    });
}

}  // namespace warpshop::filters::sobel
