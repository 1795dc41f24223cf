// Why it is fast: global memory sees only whole rows, at any angle. A block copies the slanted square under its tile
// to shared memory in wide, asynchronous pieces, with the border already applied, and gathers from there with no
// checks. The row pitch there is picked for the angle so that a warp meets few bank conflicts. Positions are one
// double origin a thread and then fixed-point steps, and bytes become floats with no conversion.
//
//     source, copied to shared memory         output
//     +-------------+                         +---------+
//     |    /\       |   each row in pieces    |>>>>>>>>>|   a warp writes along a row,
//     |  /    \     |   of 16 bytes; only     |         |   and so reads along a slanted line
//     |  \      \   |   those that touch      |  tile   |
//     |    \    /   |   the slanted square    +---------+
//     |      \/     |
//     +-------------+
//
// Integer samples are read as denormal floats; see Samples::tiny.

#include <cuda_pipeline_primitives.h>

#include <algorithm>
#include <array>

#include "gpu/filters/rotate/interpolate.cuh"

namespace warpshop::filters::rotate {
namespace {

using cuda::warp_size;
using enum cuda::Byte;

/// Small enough for several blocks on a multiprocessor, so that one computes while another waits for its copy.
constexpr int warps = 8;
/// As many as a float's mantissa, so that `fraction_of` needs no shift. That leaves room for places up to 255.
constexpr int fraction_bits = 23;
constexpr double fixed_one = 1 << fraction_bits;

template <class K>
struct Tile {
    static constexpr int pixel_bytes = sizeof(typename K::Pixel);
    /// 8 to 16 KB. A smaller tile has more margin for its area, and the box around a larger one fills shared memory.
    static constexpr int width = pixel_bytes <= 2 ? 128 : pixel_bytes == 4 ? 64 : 32;
    static constexpr int height = pixel_bytes <= 4 ? 64 : 32;
    static_assert(widest_gpu_tile % width == 0 && tallest_gpu_tile % height == 0);
    /// The pixels of one copy, and the threads that share a row's copies.
    static constexpr int piece = 16 / pixel_bytes;
    static constexpr int row_threads = pixel_bytes == 1 ? 16 : 32;
};

/// The rows between two parallel sides of the slanted square: within `reach` of slope · x, both from its centre.
struct Band {
    float slope;
    float reach;
};

/// The box around a tile's source, which is the same for all tiles but for its place.
struct Footprint {
    /// From the source of the tile's first pixel to the box's corner.
    double corner_x;
    double corner_y;
    int pieces;
    int rows;
    int pitch;
    Band bands[2];
    /// In fixed point, the way through the source for a warp's width to the right and for `warps` rows down.
    int2 step_right;
    int2 step_down;
};

/// Where the two views lie in their whole pictures.
struct Origins {
    int2 input;
    int2 output;
};

template <class K>
__device__ void stage_column(typename K::Pixel* box, const ImageView& input, Edge edge, const Footprint& footprint,
                             int2 corner, float2 center, int column, int first_row) {
    using T = Tile<K>;
    constexpr int row_step = warps * warp_size / T::row_threads;
    // Up to half of the box lies outside the slanted square, and is skipped.
    const float dx = column + (T::piece - 1) / 2.F - center.x;
    const auto [one, other] = footprint.bands;
    const int begin = __float2int_ru(center.y + fmaxf(dx * one.slope - one.reach, dx * other.slope - other.reach));
    const int end = min(footprint.rows,
                        __float2int_ru(center.y + fminf(dx * one.slope + one.reach, dx * other.slope + other.reach)));

    const int x = corner.x + column;
    const bool columns_inside = x >= 0 && x + T::piece <= input.info.width;
    auto* target = box + first_row * footprint.pitch + column;
    if (columns_inside && corner.y >= 0 && corner.y + end <= input.info.height) {
        auto* source = input.row(corner.y + first_row) + sizeof(typename K::Pixel) * x;
#pragma unroll 1
        for (int row = first_row; row < end; row += row_step) {
            if (row >= begin) __pipeline_memcpy_async(target, source, 16);
            target += row_step * footprint.pitch;
            source += row_step * input.pitch;
        }
        return;
    }
    for (int row = first_row; row < end; row += row_step, target += row_step * footprint.pitch) {
        const int y = corner.y + row;
        if (row < begin) continue;
        if (columns_inside && y >= 0 && y < input.info.height) {
            __pipeline_memcpy_async(target, input.row<typename K::Pixel>(y) + x, 16);
        } else if (is_constant(edge) && (y < 0 || y >= input.info.height || x < 0 || x >= input.info.width)) {
            cuda::Pixels<K, T::piece> pixels;
#pragma unroll
            for (int i = 0; i < T::piece; ++i)
                pixels.place(i * K::channels, bordered_pixel<K>(input, -1, -1, Edge::zero));
            pixels.store(target);
        } else {
            cuda::Pixels<K, T::piece> pixels;
#pragma unroll
            for (int i = 0; i < T::piece; ++i) pixels.place(i * K::channels, bordered_pixel<K>(input, x + i, y, edge));
            pixels.store(target);
        }
    }
}

__device__ __forceinline__ float fraction_of(int position) {
    return __uint_as_float((position & ((1 << fraction_bits) - 1)) | __float_as_uint(1.F)) - 1.F;
}

/// Bilinear for opaque rgba8: a dot product mixes two neighbouring bytes without their being unpacked.
__device__ __forceinline__ uint32_t mix_bytes(const uint32_t* first, int pitch, int u, int v) {
    // 65535 less the fraction in the low half, and the fraction in the high one.
    const uint32_t weights = cuda::pick_bytes(u << (32 - fraction_bits), 0, a2, a3, a2, a3) ^ 0xFFFF;
    // The sums, read as denormal floats, are 65535 levels over 2^149.
    constexpr float gain = 0x1p100F / 0xFFFF;
    const float lower = fraction_of(v) * gain;
    float levels[3] = {};
#pragma unroll
    for (int row = 0; row < 2; ++row, first += pitch) {
        const uint32_t red_green = cuda::zip_low_bytes(first[0], first[1]);
        const uint32_t sums[3] = {__dp2a_lo(weights, red_green, 0U), __dp2a_hi(weights, red_green, 0U),
                                  __dp2a_lo(weights, cuda::pick_bytes(first[0], first[1], a2, b2), 0U)};
#pragma unroll
        for (int c = 0; c < 3; ++c)
            levels[c] = fmaf(__uint_as_float(sums[c]), row == 0 ? gain - lower : lower, levels[c]);
    }
    // The blue's bias leaves an opaque alpha in its second byte.
    const auto rounded = [&](int c, float bias) { return __float_as_uint(fmaf(levels[c], 0x1p49F, 0x1p23F + bias)); };
    return cuda::low_halves(cuda::pick_bytes(rounded(0, 0), rounded(1, 0), a0, b0), rounded(2, 0xFF00));
}

/// A whole picture's kernel saves the registers that the origins take.
template <class K, Interpolation Method, bool IsPart>
__global__ void __launch_bounds__(warps* warp_size)
    tiles(cuda::Slice slice, ImageView input, ImageView output, Geometry geometry, Edge edge, Footprint footprint,
          Origins given) {
    const Origins origins = IsPart ? given : Origins{};
    using T = Tile<K>;
    using Pixel = typename K::Pixel;
    const int left = blockIdx.x * T::width;
    const int top = slice.block_y() * T::height;
    const double first_x = geometry.source_x(left + origins.output.x, top + origins.output.y);
    const double first_y = geometry.source_y(left + origins.output.x, top + origins.output.y);
    const int2 in_whole{__double2int_rd(first_x + footprint.corner_x) & -T::piece,
                        __double2int_rd(first_y + footprint.corner_y)};
    const int2 corner{in_whole.x - origins.input.x, in_whole.y - origins.input.y};
    const Geometry local{first_x - in_whole.x, first_y - in_whole.y, geometry.cosine, geometry.sine};
    const int x = left + threadIdx.x;
    const int y = top + threadIdx.y;

    const auto for_each_pixel = [&](auto make) {
        auto* target = reinterpret_cast<std::byte*>(output.row<Pixel>(y) + x);
        const int downs = min(T::height / warps, divide_up(output.info.height - y, warps));
#pragma unroll 1
        for (int down = 0; down < downs; ++down, target += warps * output.pitch) {
            cuda::Pixels<K> pixels[T::width / warp_size];
#pragma unroll
            for (int right = 0; right < T::width / warp_size; ++right) pixels[right] = make(right, down);
#pragma unroll
            for (int right = 0; right < T::width / warp_size; ++right) {
                if (x + right * warp_size < output.info.width)
                    pixels[right].store(target + right * warp_size * sizeof(Pixel));
            }
        }
    };
    if (is_constant(edge) && (corner.x >= input.info.width || corner.x + footprint.pieces * T::piece <= 0 ||
                              corner.y >= input.info.height || corner.y + footprint.rows <= 0)) {
        return for_each_pixel([&](int, int) { return bordered_pixel<K>(input, -1, -1, Edge::zero); });
    }

    Pixel* box = cuda::shared_array<Pixel>();
    constexpr double middle_x = (T::width - 1) / 2.0;
    constexpr double middle_y = (T::height - 1) / 2.0;
    const float2 center = make_float2(local.source_x(middle_x, middle_y), local.source_y(middle_x, middle_y));
    const int thread = threadIdx.y * warp_size + threadIdx.x;
    for (int piece = thread % T::row_threads; piece < footprint.pieces; piece += T::row_threads) {
        stage_column<K>(box, input, edge, footprint, corner, center, piece * T::piece, thread / T::row_threads);
    }
    __pipeline_commit();
    const int start_x =
        __double2int_rn((local.source_x(threadIdx.x, threadIdx.y) + first_tap_offset<Method>)*fixed_one);
    const int start_y =
        __double2int_rn((local.source_y(threadIdx.x, threadIdx.y) + first_tap_offset<Method>)*fixed_one);
    __pipeline_wait_prior(0);
    __syncthreads();

    for_each_pixel([&](int right, int down) {
        const int u = start_x + right * footprint.step_right.x + down * footprint.step_down.x;
        const int v = start_y + right * footprint.step_right.y + down * footprint.step_down.y;
        const Pixel* first = box + (v >> fraction_bits) * footprint.pitch + (u >> fraction_bits);
        if constexpr (std::is_same_v<K, Kind<uint8_t, 3>> && Method == Interpolation::bilinear) {
            return cuda::Pixels<K>{{mix_bytes(reinterpret_cast<const uint32_t*>(first), footprint.pitch, u, v)}};
        } else {
            return interpolate<K, Method>(fraction_of(u), fraction_of(v), [&](int column, int row) {
                return cuda::Pixels<K>::load(first + row * footprint.pitch + column);
            });
        }
    });
}

/// The passes that shared memory needs to serve some warps' slanted lines of pixels.
int bank_passes(const Geometry& geometry, int pitch, int pixel_bytes) {
    constexpr int banks = 32;
    const int lanes = std::min(warp_size, 4 * banks / pixel_bytes);
    int passes = 0;
    // Starts at several fractions of a pixel, and far enough from 0 that no line reaches it.
    for (const double phase : {64.1, 64.4, 65.6, 66.9}) {
        std::array<int, banks> words_in_bank{};
        for (int lane = 0, previous = -1; lane < lanes; ++lane) {
            const int pixel = static_cast<int>(1.3 * phase + lane * geometry.sine) * pitch +
                              static_cast<int>(phase + lane * geometry.cosine);
            const int word = pixel * pixel_bytes / 4;
            if (word != previous) ++words_in_bank[word % banks];
            previous = word;
        }
        passes += *std::max_element(words_in_bank.begin(), words_in_bank.end());
    }
    return passes;
}

template <class K, Interpolation Method>
Footprint footprint_of(const Geometry& geometry) {
    using T = Tile<K>;
    // The slack covers the rounding of fixed-point steps.
    constexpr double slack = 0.01;
    const Geometry turn{0, 0, geometry.cosine, geometry.sine};
    const auto [low_x, high_x] = std::minmax({0.0, turn.source_x(T::width - 1, 0), turn.source_x(0, T::height - 1),
                                              turn.source_x(T::width - 1, T::height - 1)});
    const auto [low_y, high_y] = std::minmax({0.0, turn.source_y(T::width - 1, 0), turn.source_y(0, T::height - 1),
                                              turn.source_y(T::width - 1, T::height - 1)});
    const auto span = [](double extent) { return static_cast<int>(std::ceil(extent + 2 * slack)) + taps<Method>; };
    const auto fixed_step = [&](int x, int y) {
        return int2{static_cast<int>(std::lround(turn.source_x(x, y) * fixed_one)),
                    static_cast<int>(std::lround(turn.source_y(x, y) * fixed_one))};
    };
    // Where |x · along_x + y · along_y| is within half of `length`, widened by a piece, by half the
    // diagonal of the taps (0.71 each), and by a tenth of a pixel for the rounding of floats.
    const auto band = [](int length, double along_x, double along_y) {
        const double half = (length - 1 + (T::piece - 1) * std::abs(along_x)) / 2 + 0.71 * taps<Method> + 0.1;
        const double rise = std::abs(along_y) < 1e-6 ? 1e-6 : along_y;
        return Band{static_cast<float>(-along_x / rise), static_cast<float>(half / std::abs(rise))};
    };

    const int pieces = divide_up(span(high_x - low_x) + T::piece - 1, T::piece);
    int pitch = pieces * T::piece;
    int fewest_passes = bank_passes(geometry, pitch, T::pixel_bytes);
    // Eight pieces span all 32 banks, so further pitches would repeat these.
    for (int wider = pieces + 1; wider < pieces + 8; ++wider) {
        const int passes = bank_passes(geometry, wider * T::piece, T::pixel_bytes);
        if (passes < fewest_passes) std::tie(pitch, fewest_passes) = std::pair(wider * T::piece, passes);
    }
    return {.corner_x = low_x + first_tap_offset<Method> - slack,
            .corner_y = low_y + first_tap_offset<Method> - slack,
            .pieces = pieces,
            .rows = span(high_y - low_y),
            .pitch = pitch,
            .bands = {band(T::width, geometry.cosine, geometry.sine), band(T::height, -geometry.sine, geometry.cosine)},
            .step_right = fixed_step(warp_size, 0),
            .step_down = fixed_step(0, warps)};
}

}  // namespace

void run_tuned(const Job& job) {
    visit_rotation(job, [&]<class K, class Tag>(K, Tag, const ImageView& input, const Geometry& geometry) {
        using T = Tile<K>;
        const Footprint footprint = footprint_of<K, Tag::value>(geometry);
        constexpr double thread_instructions = 3000;
        const cuda::Grid grid{divide_up(job.output.info.width, T::width), divide_up(job.output.info.height, T::height),
                              dim3(warp_size, warps), thread_instructions,
                              sizeof(typename K::Pixel) * footprint.pitch * footprint.rows};
        job.gpu->launch("rotate_tiles", job.part ? tiles<K, Tag::value, true> : tiles<K, Tag::value, false>, grid,
                        input, job.output, geometry, job.step.choice<Edge>("border"), footprint,
                        Origins{{job.input_place().left, job.input_place().top}, {job.left, job.top}});
    });
}

}  // namespace warpshop::filters::rotate
