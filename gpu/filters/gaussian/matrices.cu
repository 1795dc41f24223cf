// Why it is fast: a blur along one axis is a product with a band matrix, and tensor cores multiply bytes many times
// faster than anything else. A warp walks down a strip 16 pixels wide. The product that blurs its rows leaves the sums
// in just the registers from which the product that blurs its columns reads, so nothing passes through shared memory.
// Weights and sums have 16 bits, as a high and a low byte. Integer sums do not depend on where a tile begins.
// The widest blurs wait for their loads, as their registers leave room for few warps.
//
//     margin | strip | margin
//     0123 0123 0123 0123 ...    lanes 0 to 3 load row 0, four pixels each from every group of 16;
//     4567 4567 4567 4567 ...    lanes 4 to 7 load row 1, and so on for 16 rows a step

#include <algorithm>

#include "gpu/cuda/context.h"
#include "gpu/cuda/samples.cuh"
#include "gpu/filters/gaussian/blur.cuh"
#include "gpu/filters/gaussian/gaussian.h"
#include "gpu/filters/gaussian/taps.h"

namespace warpshop::filters::gaussian {
namespace {

using enum cuda::Byte;

/// A product takes 16 inputs along the axis, for 16 by 8 results.
constexpr int side = 16;
/// Neighbouring strips, whose margins the cache then serves.
constexpr int warps = 4;
/// Of 16 pixels. The weights and the blurred rows of more would not fit the registers.
template <class K>
constexpr int widest_groups = K::has_alpha ? 4 : 6;
constexpr int reach_of(int groups) { return (groups - 1) * side / 2; }
constexpr int widest_radius = reach_of(widest_groups<Kind<uint8_t, 3>>);
constexpr int unit_weight = 1 << 16;
/// 255 · 256 + 127.
constexpr int heaviest_weight = 65407;

/// By distance, ending in a zero. Both sides together sum to unit_weight.
struct Weights {
    static constexpr int count = widest_radius + 2;
    int at[count];
};

#if __CUDA_ARCH__ >= 800
#define WARPSHOP_MULTIPLY(types)                                                                                  \
    asm("mma.sync.aligned.m16n8k16.row.col.s32." types ".s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" \
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])                                              \
        : "r"(left[0]), "r"(left[1]), "r"(right))
#else
#define WARPSHOP_MULTIPLY(types)                                                             \
    asm("mma.sync.aligned.m8n8k16.row.col.s32." types                                        \
        ".s32 {%0, %1}, {%4}, {%6}, {%0, %1};"                                               \
        "mma.sync.aligned.m8n8k16.row.col.s32." types ".s32 {%2, %3}, {%5}, {%6}, {%2, %3};" \
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])                         \
        : "r"(left[0]), "r"(left[1]), "r"(right))
#endif

enum class Signed { neither, left, right };

/// Lane 4g + t holds bytes 4t to 4t + 3 of rows g and g + 8 of `left` and of column g of `right`, and gets columns 2t
/// and 2t + 1 of those two rows of the product.
template <Signed Which>
__device__ __forceinline__ void multiply_add(int (&sums)[4], const uint32_t (&left)[2], uint32_t right) {
    if constexpr (Which == Signed::left) {
        WARPSHOP_MULTIPLY("s8.u8");
    } else if constexpr (Which == Signed::right) {
        WARPSHOP_MULTIPLY("u8.s8");
    } else {
        WARPSHOP_MULTIPLY("u8.u8");
    }
}

/// A lane's eight 16-bit numbers, as two words of high bytes and two of low bytes.
struct Split {
    uint32_t high[2] = {};
    uint32_t low[2] = {};
};

/// The weights at `distance(word, byte)`. Their low bytes are signed, and so are small and cancel out.
template <class Distance>
__device__ Split split_weights(const Weights& weights, Distance distance) {
    Split split;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        const uint32_t weight = weights.at[min(abs(distance(i / 4, i % 4)), Weights::count - 1)];
        split.high[i / 4] |= (weight + 128) >> 8 << 8 * (i % 4);
        split.low[i / 4] |= (weight & 0xFF) << 8 * (i % 4);
    }
    return split;
}

/// Byte `index` of each of four words.
__device__ __forceinline__ uint32_t bytes_at(const uint32_t (&words)[4], int index) {
    const auto zip = [&](uint32_t a, uint32_t b) {
        return index < 2 ? cuda::zip_low_bytes(a, b) : cuda::zip_high_bytes(a, b);
    };
    const uint32_t left = zip(words[0], words[1]);
    const uint32_t right = zip(words[2], words[3]);
    return index % 2 == 0 ? cuda::low_halves(left, right) : cuda::high_halves(left, right);
}

/// One plane of four pixels. Only colour times alpha has low bytes.
struct PlaneBytes {
    uint32_t high;
    uint32_t low = 0;
};

template <class K>
__device__ __forceinline__ PlaneBytes plane_of(const cuda::Pixels<K, 4>& pixels, int plane) {
    if constexpr (K::planes == 1) {
        return {pixels.words[0]};
    } else if constexpr (K::channels == 3) {
        const auto& [first, second, third] = pixels.words;
        if (plane == 0) return {cuda::pick_bytes(cuda::pick_bytes(first, second, a0, a3, b2), third, a0, a1, a2, b1)};
        if (plane == 1) return {cuda::pick_bytes(cuda::pick_bytes(first, second, a1, b0, b3), third, a0, a1, a2, b2)};
        return {cuda::pick_bytes(cuda::pick_bytes(first, second, a2, b1), third, a0, a1, b0, b3)};
    } else if constexpr (!K::has_alpha) {
        return {bytes_at(pixels.words, plane)};
    } else {
        if (plane == 3) return {bytes_at(pixels.words, plane)};
        // Red and blue share a product, in its two halves.
        uint32_t products[4];
#pragma unroll
        for (int i = 0; i < 4; ++i)
            products[i] = cuda::alternate_bytes(pixels.words[i], plane % 2) * pixels.bits(4 * i + 3);
        const int low = plane == 2 ? 2 : 0;
        return {bytes_at(products, low + 1), bytes_at(products, low)};
    }
}

/// Blurs 16 rows along x. A lane gets two neighbouring columns, of rows 2t, 2t + 1, 2t + 8 and 2t + 9.
template <class K, int Groups>
__device__ __forceinline__ Split blur_rows(const cuda::Pixels<K, 4> (&pixels)[Groups][2], int plane,
                                           const Split (&weights)[Groups]) {
    int sums[2][4] = {};
#pragma unroll
    for (int half = 0; half < 2; ++half) {
        int low[4] = {128, 128, 128, 128};
#pragma unroll
        for (int group = 0; group < Groups; ++group) {
            const PlaneBytes samples = plane_of<K>(pixels[group][half], plane);
            multiply_add<Signed::neither>(sums[half], weights[group].high, samples.high);
            multiply_add<Signed::left>(low, weights[group].low, samples.high);
            if (K::has_alpha && plane < 3) multiply_add<Signed::neither>(low, weights[group].high, samples.low);
        }
#pragma unroll
        for (int i = 0; i < 4; ++i) sums[half][i] = sums[half][i] * 256 + low[i];
    }
    Split blurred;
#pragma unroll
    for (int column = 0; column < 2; ++column) {
        const uint32_t upper = cuda::pick_bytes(sums[0][2 * column], sums[0][2 * column + 1], a1, b1, a2, b2);
        const uint32_t lower = cuda::pick_bytes(sums[1][2 * column], sums[1][2 * column + 1], a1, b1, a2, b2);
        blurred.low[column] = cuda::low_halves(upper, lower);
        blurred.high[column] = cuda::high_halves(upper, lower);
    }
    return blurred;
}

/// Blurs along y, for 8 rows. Each level is left in the third byte of its sum.
template <int Groups>
__device__ __forceinline__ void blur_columns(int (&sums)[4], const Split (&rows)[Groups],
                                             const Split (&weights)[Groups], int half) {
    // The product of the two low bytes is below a tenth of a level, and is left out.
    int high[4] = {128, 128, 128, 128};
#pragma unroll
    for (int group = 0; group < Groups; ++group) {
        multiply_add<Signed::neither>(high, rows[group].high, weights[group].high[half]);
        multiply_add<Signed::neither>(sums, rows[group].low, weights[group].high[half]);
        multiply_add<Signed::right>(sums, rows[group].high, weights[group].low[half]);
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) sums[i] += high[i] * 256;
}

/// Without the half that blur_columns adds for rounding.
__device__ __forceinline__ float level_of(int sum) { return fmaf(static_cast<float>(sum), 1.F / unit_weight, -0.5F); }

template <class K>
__device__ __forceinline__ cuda::Pixels<K, 2> sharpened(cuda::Pixels<K, 2> pixels, const int (&sums)[K::planes][4],
                                                        int row, const Sharpening& sharpening) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
#pragma unroll
        for (int c = 0; c < K::Pixel::colors; ++c) {
            const int index = K::channels * i + c;
            pixels.set_level(index, sharpening(pixels.level(index), level_of(sums[c][2 * i + row])));
        }
    }
    return pixels;
}

template <class K>
__device__ __forceinline__ cuda::Pixels<K, 2> pixels_of(const int (&sums)[K::planes][4], int row) {
    if constexpr (K::planes == 1) {
        return {{cuda::pick_bytes(sums[0][row], sums[0][2 + row], a2, b2)}};
    } else if constexpr (K::channels == 3) {
        const auto pair = [&](int first) {
            return cuda::pick_bytes(sums[first % 3][first / 3 * 2 + row],
                                    sums[(first + 1) % 3][(first + 1) / 3 * 2 + row], a2, b2);
        };
        return {{cuda::low_halves(pair(0), pair(2)), pair(4)}};
    } else if constexpr (K::has_alpha) {
        cuda::Pixels<K, 2> pixels;
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            const float alpha = level_of(sums[3][2 * i + row]);
            const float to_level = alpha > 0 ? __fdividef(256, alpha) : 0;
#pragma unroll
            for (int c = 0; c < 3; ++c) pixels.set_level(4 * i + c, level_of(sums[c][2 * i + row]) * to_level);
            pixels.set_bits(4 * i + 3, sums[3][2 * i + row] / unsigned{unit_weight});
        }
        return pixels;
    } else {
        const auto pixel = [&](int i) {
            return cuda::half_into(cuda::pick_bytes(sums[0][i], sums[1][i], a2, b2), 0, sums[2][i] | 0xFF000000);
        };
        return {{pixel(row), pixel(2 + row)}};
    }
}

/// Asking at run time whether it sharpens would slow a plain blur by about 5%.
template <class K, int Groups, bool Sharpens>
__global__ void __launch_bounds__(warps* cuda::warp_size, K::planes* Groups <= 12 ? 3 : 2)
    strips(cuda::Slice slice, ImageView input, ImageView output, const __grid_constant__ Weights given,
           Sharpening sharpening, int band) {
    constexpr int reach = reach_of(Groups);
    __shared__ Weights weights;
    const int thread = threadIdx.y * cuda::warp_size + threadIdx.x;
    if (thread < Weights::count) weights.at[thread] = given.at[thread];
    __syncthreads();
    const int left = (blockIdx.x * warps + threadIdx.y) * side;
    if (left >= output.info.width) return;
    const int top = slice.block_y() * band;
    const int bottom = min(top + band, output.info.height);
    const int g = threadIdx.x / 4;
    const int t = threadIdx.x % 4;

    Split across[Groups];
    Split down[Groups];
#pragma unroll
    for (int group = 0; group < Groups; ++group) {
        const int first = group * side - reach;
        across[group] = split_weights(weights, [&](int column, int i) { return first + 4 * t + i - 2 * g - column; });
        down[group] =
            split_weights(weights, [&](int half, int i) { return first + i / 2 * 8 + 2 * t + i % 2 - 8 * half - g; });
    }

    cuda::Pixels<K, 4> pixels[Groups][2];
    const bool inside = left >= reach && left + side + reach <= input.info.width;
    const auto fetch = [&](int y) {
        const int ys[2] = {clamp_index(y + g, input.info.height), clamp_index(y + g + 8, input.info.height)};
        const int x = left - reach + 4 * t;
        if (inside) {
#pragma unroll
            for (int half = 0; half < 2; ++half) {
                const auto* first = input.row<typename K::Pixel>(ys[half]) + x;
#pragma unroll
                for (int group = 0; group < Groups; ++group)
                    pixels[group][half] = cuda::Pixels<K, 4>::load(first + group * side);
            }
        } else {
#pragma unroll
            for (int group = 0; group < Groups; ++group)
                cuda::load_columns<K, 4>(input, x + group * side, ys, Border::clamp, pixels[group]);
        }
    };

    Split rows[K::planes][Groups];
    fetch(top - reach);
    for (int y = top - 2 * reach; y < bottom; y += side) {
#pragma unroll
        for (int plane = 0; plane < K::planes; ++plane) {
#pragma unroll
            for (int group = 1; group < Groups; ++group) rows[plane][group - 1] = rows[plane][group];
            rows[plane][Groups - 1] = blur_rows<K>(pixels, plane, across);
        }
        if (y + side < bottom) fetch(y + side + reach);
        if (y < top) continue;
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            const int x = left + 2 * g;
            const int upper_y = y + 8 * half + 2 * t;
            cuda::Pixels<K, 2> originals[2];
#pragma unroll
            for (int row = 0; row < 2; ++row) {
                if (Sharpens && x < input.info.width && upper_y + row < bottom)
                    originals[row] = cuda::load_pixels<K, 2>(input, x, upper_y + row);
            }
            int sums[K::planes][4] = {};
#pragma unroll
            for (int plane = 0; plane < K::planes; ++plane) blur_columns(sums[plane], rows[plane], down, half);
#pragma unroll
            for (int row = 0; row < 2; ++row) {
                if (x >= output.info.width || upper_y + row >= bottom) continue;
                cuda::store_pixels<K>(
                    output, x, upper_y + row,
                    Sharpens ? sharpened<K>(originals[row], sums, row, sharpening) : pixels_of<K>(sums, row));
            }
        }
    }
}

/// Rounds the running total from the tail inwards, so that the errors do not add up.
Weights quantize(const std::vector<float>& taps) {
    Weights weights{};
    double exact = 0;
    int given = 0;
    for (size_t distance = taps.size() - 1; distance > 0; --distance) {
        exact += double{taps[distance]} * unit_weight;
        weights.at[distance] = static_cast<int>(std::lround(exact)) - given;
        given += weights.at[distance];
    }
    weights.at[0] = unit_weight - 2 * given;
    return weights;
}

template <class K, bool Sharpens>
void launch_strips(const Job& job, const Weights& weights, int radius, const Sharpening& sharpening) {
    const auto kernel = radius <= 8    ? strips<K, 2, Sharpens>
                        : radius <= 16 ? strips<K, 3, Sharpens>
                        : radius <= 24 ? strips<K, 4, Sharpens>
                                       : strips<K, widest_groups<K>, Sharpens>;
    const ImageInfo& image = job.input.info;
    const int columns = divide_up(image.width, warps * side);
    // A tall band blurs fewer rows twice, but a small picture must still fill the device.
    const int bands = divide_up(2 * job.gpu->resident_blocks(kernel, warps * cuda::warp_size, 0), columns);
    const int band = std::clamp(round_up(divide_up(image.height, bands), side), 2 * side, 16 * side);
    job.gpu->launch("gaussian_matrices", kernel,
                    {columns, divide_up(image.height, band), dim3(cuda::warp_size, warps), 50.0 * band}, job.input,
                    job.output, weights, sharpening, band);
}

/// Nothing unless the card has tensor cores, the taps suit them, and the picture is 8-bit.
std::optional<Weights> weights_for(const Job& job, const std::vector<float>& taps) {
    const ImageInfo& image = job.input.info;
    const int widest = image.has_alpha ? reach_of(widest_groups<Kind<uint8_t, 4>>) : widest_radius;
    if (!job.gpu->has_tensor_cores() || image.depth() != Depth::u8 || radius_of(taps) > widest) return std::nullopt;
    const Weights weights = quantize(taps);
    return weights.at[0] <= heaviest_weight ? std::optional(weights) : std::nullopt;
}

}  // namespace

bool blur_with_matrices(const Job& job, const std::vector<float>& taps, const Sharpening& sharpening) {
    // Where little around a pixel is opaque, 16 bits give too coarse a colour to sharpen it with.
    if (job.input.info.has_alpha && sharpening.on) return false;
    const std::optional<Weights> weights = weights_for(job, taps);
    if (!weights) return false;
    visit_kind(job.input.info, [&]<class K>(K) {
        if constexpr (sizeof(typename K::Sample) == 1) {
            const auto launch = sharpening.on ? launch_strips<K, !K::has_alpha> : launch_strips<K, false>;
            launch(job, *weights, radius_of(taps), sharpening);
        }
    });
    return true;
}

bool run_packed(const Job& job) {
    const double sigma = job.step.number("sigma");
    const std::optional<Weights> weights =
        sigma <= widest_at_full_size ? weights_for(job, taps_of(sigma)) : std::nullopt;
    if (weights) launch_strips<Packed<uint8_t>, false>(job, *weights, radius_of(sigma), {});
    return weights.has_value();
}

}  // namespace warpshop::filters::gaussian
