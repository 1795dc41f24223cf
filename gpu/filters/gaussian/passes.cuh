#pragma once

// Where the two passes of chunks.cu read and write. Both go along lines, of which a thread has one plane.

#include "gpu/filters/gaussian/blur.cuh"
#include "gpu/filters/gaussian/recursive.h"

namespace warpshop::filters::gaussian {

/// The samples that a thread loads together. A chunk is a whole number of such runs.
inline constexpr int run = 16;
/// Of each line, in one turn of a block.
inline constexpr int chunks_at_once = 4;

template <class K>
struct Block {
    static constexpr int lines = K::planes == 1 ? 32 : 8;
    static constexpr int lanes = lines * K::planes;
    static constexpr int threads = lanes * chunks_at_once;
    static constexpr int terms = term_count<typename K::Sample>;
};

/// How a line is cut into chunks, and those among the blocks.
struct Cuts {
    int size;
    int first;
    int chunks_a_block;
    /// On each sample. Even 1 is of use: the product frees the sample's register, so the next load can start early.
    float gain;
    /// If given, there is nothing to do unless it is set.
    const int* is_needed;
};

/// The first pass's result. A piece holds neighbours in a column, so that both passes move whole sectors.
template <class K>
struct Between {
    static constexpr int piece = K::planes == 1 ? 8 : 4;

    float* data;
    int width;
    /// Its rows begin so far above the picture, with a run.
    int shift;

    __device__ float* at(int x, int y, int plane) const {
        const unsigned row = y + shift;
        return data + ((size_t{row / piece} * width + x) * K::planes + plane) * piece + row % piece;
    }
};

/// The first pass: the lines are the picture's columns. It brings the samples to the scale of a WeightedSum's colours.
template <class K>
struct Down {
    using Sample = typename K::Sample;
    /// One load brings an 8-bit sample and its alpha. Deeper ones get that from a neighbouring lane.
    static constexpr bool loads_pixels = K::has_alpha && sizeof(Sample) == 1;

    ImageView input;
    Between<K> between;

    struct Source {
        static constexpr int bytes = loads_pixels ? 4 : sizeof(Sample);
        const std::byte* start;
        unsigned stride;
        int plane;

        __device__ float value(uint32_t loaded, float factor) const {
            if constexpr (loads_pixels) {
                // The plane's byte becomes alpha, or 1 for alpha itself, and the others become 0.
                const uint32_t choice = plane == 3 ? 0x4555 : 0x5555 - (2U << 4 * plane);
                loaded = __dp4a(loaded, __byte_perm(loaded, 1, choice), 0U);
            } else if constexpr (K::has_alpha) {
                const cuda::Samples<Sample, 1> alpha{{__shfl_sync(cuda::all_lanes, loaded, 3, 4)}};
                factor = fmaf(alpha.level(0), plane == 3 ? 0 : factor, plane == 3 ? factor : 0);
            }
            return __fmul_rn(__uint_as_float(loaded), factor);
        }
    };

    __device__ Source source(int x, int plane) const {
        const size_t sample = size_t{K::channels} * min(x, input.info.width - 1) + (loads_pixels ? 0 : plane);
        return {input.data + sizeof(Sample) * sample, static_cast<unsigned>(input.pitch), plane};
    }

    __device__ void put(int x, int plane, int top, const float4 (&sums)[run / 4], float4* /*own_sums*/) const {
        constexpr int piece = Between<K>::piece;
        if (x >= input.info.width || top + run <= 0 || top >= input.info.height) return;
        float* const first = between.at(x, top, plane);
        // An assignment would be split into four stores.
#pragma unroll
        for (int i = 0; i < run; i += 4)
            __stwb(
                reinterpret_cast<float4*>(first + size_t{K::planes * piece} * between.width * (i / piece) + i % piece),
                sums[i / 4]);
    }

    __device__ void finish(int /*left*/, int /*length*/, const float* /*sums*/, int /*pitch*/) const {}
};

/// The second pass: the lines are the rows of the first one's result.
template <class K>
struct Across {
    Between<K> between;
    ImageView input;
    ImageView output;
    Sharpening sharpening;
    Doubt doubt;

    struct Source {
        static constexpr int bytes = sizeof(float);
        static constexpr unsigned stride = bytes * K::planes * Between<K>::piece;
        const std::byte* start;

        __device__ float value(uint32_t loaded, float factor) const {
            return __fmul_rn(__uint_as_float(loaded), factor);
        }
    };

    __device__ Source source(int line, int plane) const {
        const int y = clamp_index(line - between.shift, output.info.height);
        return {reinterpret_cast<const std::byte*>(between.at(0, y, plane))};
    }

    __device__ void put(int /*line*/, int /*plane*/, int /*left*/, const float4 (&sums)[run / 4],
                        float4* own_sums) const {
#pragma unroll
        for (int i = 0; i < run / 4; ++i) own_sums[i] = sums[i];
    }

    /// Gathers each pixel's planes from the block's sums. A warp writes along a row.
    __device__ void finish(int left, int length, const float* sums, int pitch) const {
        constexpr int rows = 8;
        const auto is_wanted = [this](const cuda::Pixels<K>& original, const WeightedSum<K>(&blurred)[1]) {
            if constexpr (K::has_alpha && std::is_integral_v<typename K::Sample>) {
                return doubt.is_raised == nullptr || doubt.covers(original.level(3), blurred[0].alpha());
            } else {
                return true;
            }
        };
        __syncthreads();
        for (int place = threadIdx.x; place < length; place += Block<K>::threads) {
            if (left + place < 0 || left + place >= output.info.width) continue;
#pragma unroll 1
            for (int line = 0; line < Block<K>::lines; line += rows) {
                const auto sum_at = [&](int row, int /*column*/) {
                    WeightedSum<K> sum;
#pragma unroll
                    for (int c = 0; c < K::planes; ++c)
                        sum.planes[c] = sums[((line + row) * K::planes + c) * pitch + place];
                    if constexpr (K::has_alpha) sum.planes[3] = sum.planes[3] * sum.to_level * weight_gain<K>;
                    return sum;
                };
                store_patch<K, rows, 1>(sum_at, input, output, left + place,
                                        blockIdx.x * Block<K>::lines + line - between.shift, sharpening, is_wanted);
            }
        }
    }
};

/// Reads a line a run ahead of its use.
template <class Source>
class Reader {
public:
    __device__ Reader(const Source& source, const Cuts& cuts, int first)
        : source_(source), size_(cuts.size), gain_(cuts.gain) {
        fetch(first);
    }

    /// Gives the run that was asked for last, and asks for the one from `next` on.
    __device__ void take(float (&values)[run], int next) {
#pragma unroll
        for (int i = 0; i < run; ++i) {
            values[i] = source_.value(loaded_[i], gain_);
            // Keeps the product above the loads.
            asm volatile("" : "+f"(values[i]));
        }
        fetch(next);
    }

private:
    /// Volatile, or the compiler would join the two ways of fetching, and wait for each load to widen or to move it.
    __device__ static void load(uint32_t& loaded, const std::byte* address) {
        if constexpr (Source::bytes == 1) {
            asm volatile("ld.global.nc.u8 %0, [%1];" : "=r"(loaded) : "l"(address));
        } else if constexpr (Source::bytes == 2) {
            asm volatile("ld.global.nc.u16 %0, [%1];" : "=r"(loaded) : "l"(address));
        } else {
            asm volatile("ld.global.nc.u32 %0, [%1];" : "=r"(loaded) : "l"(address));
        }
    }

    __device__ const std::byte* address_of(int place) const {
        return source_.start + size_t{source_.stride} * static_cast<unsigned>(max(0, min(place, size_ - 1)));
    }

    __device__ void fetch(int first) {
        const std::byte* address = address_of(first);
        if (first >= 0 && first + run <= size_) {
#pragma unroll
            for (int i = 0; i < run; ++i, address += source_.stride) load(loaded_[i], address);
        } else {
#pragma unroll
            for (int i = 0; i < run; ++i) {
                load(loaded_[i], address);
                if (static_cast<unsigned>(first + i) < static_cast<unsigned>(size_ - 1)) address += source_.stride;
            }
            asm volatile("" ::: "memory");
        }
    }

    Source source_;
    int size_;
    float gain_;
    uint32_t loaded_[run];
};

}  // namespace warpshop::filters::gaussian
