// Why it is fast: up to radius 2, a thread walks down a column and sorts each row of its window once for all the
// windows that contain it; a fixed network of minima and maxima then finds the median, two channels an instruction.
// A larger window is not sorted at all: the median is built bit by bit, by counting in a shared tile how many samples
// reach each candidate, for all the samples of a 32-bit word at once.

#include "gpu/filters/common/tiling.cuh"
#include "gpu/filters/median/median.h"
#include "gpu/filters/median/networks.cuh"

namespace warpshop::filters::median {
namespace {

/// A thread's share of a pixel: one word, or the whole pixel where that is less.
template <class P>
struct Part {
    using Sample = typename P::Sample;
    static constexpr int per_pixel = divide_up<int>(sizeof(P), 4);
    using Samples = cuda::Samples<Sample, P::channels / per_pixel>;

    int x;
    int index;

    __device__ explicit Part(int position) : x(position / per_pixel), index(position % per_pixel) {}
    __device__ std::byte* address(const ImageView& image, int dx, int y) const {
        return image.row(y) + sizeof(P) * clamp_index(x + dx, image.info.width) + Samples::bytes * index;
    }
    __device__ uint32_t load(const ImageView& image, int dx, int y) const {
        return Samples::load(address(image, dx, clamp_index(y, image.info.height))).words[0];
    }
    __device__ void store(const ImageView& image, int y, uint32_t word) const {
        Samples{{word}}.store(address(image, 0, y));
    }
};

/// The samples of a word as unsigned keys, each in a lane of its own.
template <class T>
struct Lanes {
    static constexpr int bits = 8 * sizeof(T);
    static constexpr uint32_t ones = bits == 8 ? 0x01010101 : bits == 16 ? 0x00010001 : 1;

    __device__ static uint32_t even_lanes() { return bits == 8 ? 0x00FF00FF : 0x0000FFFF; }
    /// 1 in each lane where `a` is at least `b`.
    __device__ static uint32_t at_least(uint32_t a, uint32_t b) {
        return bits == 8 ? __vsetgeu4(a, b) : bits == 16 ? __vsetgeu2(a, b) : a >= b;
    }
    /// Floats order as integers once the positive ones have their sign bit flipped and the negative ones every bit.
    __device__ static uint32_t to_key(uint32_t word) {
        return bits < 32 ? word : word >> 31 ? ~word : word ^ 0x80000000;
    }
    __device__ static uint32_t from_key(uint32_t key) { return bits < 32 ? key : key >> 31 ? key ^ 0x80000000 : ~key; }
};

#if __CUDA_ARCH__ >= 900
constexpr bool orders_pairs = true;
#else
constexpr bool orders_pairs = false;
#endif

/// How the network ranks the samples of a word: all at once, or the odd ones and then the even ones.
template <class P>
struct Ranking {
    using L = Lanes<typename P::Sample>;
    static constexpr int samples = P::channels / Part<P>::per_pixel;
    static constexpr bool as_halves = samples == 4 && !orders_pairs;
    static constexpr int passes = samples == 1 || (samples == 2 && orders_pairs) ? 1 : 2;
    using Value = std::conditional_t<as_halves, BytePair, std::conditional_t<(samples > passes), Pair, uint32_t>>;

    /// An odd sample of an integer needs no shift: what lies below it only breaks ties.
    __device__ static Value value_of(uint32_t word, int pass) {
        if constexpr (as_halves)
            return {(pass == 0 ? word >> L::bits : word) & L::even_lanes()};
        else if constexpr (passes == 2)
            return {pass == 0 ? word : word << L::bits};
        else
            return {L::to_key(word)};
    }

    __device__ static uint32_t word_of(const Value (&medians)[passes]) {
        uint32_t bits[passes];
        memcpy(bits, medians, sizeof bits);
        if constexpr (as_halves)
            return bits[0] << L::bits | bits[1];
        else if constexpr (passes == 2)
            return (bits[0] & ~L::even_lanes()) | (bits[1] >> L::bits & L::even_lanes());
        else
            return L::from_key(bits[0]);
    }
};

constexpr int network_rows = 8;
constexpr int network_threads = 128;

template <class P, int Radius>
__global__ void __launch_bounds__(network_threads, 4) by_network(cuda::Slice slice, ImageView input, ImageView output) {
    constexpr int side = 2 * Radius + 1;
    constexpr int window_rows = network_rows + 2 * Radius;
    using R = Ranking<P>;
    constexpr int passes = R::passes;
    using Value = typename R::Value;

    const auto [position, y] = patch_origin(slice, 1, network_rows);
    const Part<P> part(position);
    if (part.x >= output.info.width || y >= output.info.height) return;

    Value rows[passes][window_rows][side];
#pragma unroll
    for (int row = 0; row < window_rows; ++row) {
#pragma unroll
        for (int column = 0; column < side; ++column) {
            const uint32_t word = part.load(input, column - Radius, y + row - Radius);
#pragma unroll
            for (int pass = 0; pass < passes; ++pass) rows[pass][row][column] = R::value_of(word, pass);
        }
#pragma unroll
        for (int pass = 0; pass < passes; ++pass) sort(rows[pass][row]);
    }
#pragma unroll
    for (int row = 0; row < network_rows; ++row) {
        Value medians[passes];
#pragma unroll
        for (int pass = 0; pass < passes; ++pass) medians[pass] = median_of_sorted_rows(rows[pass] + row);
        if (y + row < output.info.height) part.store(output, y + row, R::word_of(medians));
    }
}

constexpr int widest_radius = 7;
constexpr int tile_parts = 32;
constexpr int tile_rows = 8;

template <class P>
__global__ void by_counting(cuda::Slice slice, ImageView input, ImageView output, int radius) {
    using L = Lanes<typename P::Sample>;
    constexpr int step = Part<P>::per_pixel;
    constexpr int pitch = tile_parts + 2 * widest_radius * step;
    __shared__ uint32_t tile[tile_rows + 2 * widest_radius][pitch];
    const int first = blockIdx.x * tile_parts;
    const int top = slice.block_y() * tile_rows;
    for (int row = threadIdx.y; row < tile_rows + 2 * radius; row += tile_rows) {
        for (int column = threadIdx.x; column < tile_parts + 2 * radius * step; column += tile_parts) {
            tile[row][column] = L::to_key(Part<P>(first + column).load(input, -radius, top + row - radius));
        }
    }
    __syncthreads();
    const Part<P> part(first + threadIdx.x);
    const int y = top + threadIdx.y;
    if (part.x >= output.info.width || y >= output.info.height) return;

    // The median is the greatest value that more than half of the samples reach. Counts stay below 256.
    const int side = 2 * radius + 1;
    const uint32_t majority = (side * side / 2 + 1) * L::ones;
    uint32_t median = 0;
    for (int bit = L::bits - 1; bit >= 0; --bit) {
        const uint32_t candidate = median | L::ones << bit;
        uint32_t counts = 0;
        for (int row = 0; row < side; ++row) {
            const uint32_t* keys = &tile[threadIdx.y + row][threadIdx.x];
#pragma unroll
            for (int column = 0; column < 2 * widest_radius + 1; ++column) {
                if (column % 2 == 1 && column >= side) break;
                counts += L::at_least(keys[column * step], candidate);
            }
        }
        median |= L::at_least(counts, majority) << bit;
    }
    part.store(output, y, L::from_key(median));
}

}  // namespace

void run_tuned(const Job& job) {
    const int radius = job.step.integer("radius");
    visit_pixel(job.input.info, [&]<class P>(P) {
        const ImageInfo parts{job.input.info.width * Part<P>::per_pixel, job.input.info.height};
        if (radius <= 2) {
            return job.gpu->launch("median_network", radius == 1 ? by_network<P, 1> : by_network<P, 2>,
                                   patch_grid(parts, 1, network_rows, network_threads, network_threads), job.input,
                                   job.output);
        }
        const cuda::Grid grid{divide_up(parts.width, tile_parts), divide_up(parts.height, tile_rows),
                              dim3(tile_parts, tile_rows), 300.0 * sizeof(typename P::Sample) * radius * radius};
        job.gpu->launch("median_count", by_counting<P>, grid, job.input, job.output, radius);
    });
}

}  // namespace warpshop::filters::median
