// The wide blur of recursive.h at full size: down the columns, and then along the rows, with the same kernel.
//
// Why it is fast: a sample costs about the same at any sigma, and no partial sum leaves the chip. A thread makes a
// chunk of neighbouring results of one line and plane. It pushes its resonators forwards through the chunk where their
// windows end, and keeps the resonators' last state in a ring in shared memory. The ring so holds all that lies in the
// middle of the windows, and gives the state from which the resonators go backwards through the chunk where the windows
// begin.
//
//     samples        | trailing | rest | chunk | chunk | chunk | leading  |
//     first window   |<<<<<<<<<<|<<<<<<|----- from the ring ---|>         |
//     last window    |         <|<<<<<<|----- from the ring ---|>>>>>>>>>>|
//
// Waiting for loads bounds it, with instructions and memory each two thirds busy. From a sigma of about 50 the trailing
// chunk has left the cache, so each pass reads its input twice.
//
// Nothing is subtracted, so a NaN or a huge value reaches only the windows that contain it. Chunks are counted from the
// whole picture's edge, so a region adds the same numbers in the same order.

#include <algorithm>

#include "gpu/cuda/context.h"
#include "gpu/filters/gaussian/blur.cuh"
#include "gpu/filters/gaussian/recursive.h"

namespace warpshop::filters::gaussian {
namespace {

/// The samples that a thread loads together. A chunk is a whole number of such runs.
constexpr int run = 2 * narrowest_in_chunks;
/// With longer ones, the sums leave room for too few blocks. They and the ring take up to 58 KB.
constexpr int longest_chunk = 48;
/// Of each line, in one turn of a block.
constexpr int chunks_at_once = 4;

template <class K>
struct Block {
    static constexpr int lines = K::planes == 1 ? 32 : 8;
    static constexpr int lanes = lines * K::planes;
    static constexpr int threads = lanes * chunks_at_once;
    static constexpr int terms = term_count<typename K::Sample>;
};

/// A linear map of a resonator's state, which is its height in `x` and its speed in `y`.
struct Change {
    float2 of_height;
    float2 of_speed;

    __device__ float2 operator()(float2 state, float2 added = {}) const {
        return {fmaf(of_height.x, state.x, fmaf(of_speed.x, state.y, added.x)),
                fmaf(of_height.y, state.x, fmaf(of_speed.y, state.y, added.y))};
    }
};

template <int Count>
struct Window {
    int radius;
    int chunk;
    /// What all windows of a chunk share: so many whole chunks, and so many samples before them.
    int shared_chunks;
    int rest;
    Terms<Count> terms;
    /// What the outermost tap has beyond the terms' weight.
    float last_tap;
    /// A resonator runs without input for the length of a chunk.
    Change onwards[Count];
    /// From the end of the shared chunks going forwards, to the end of the rest's last run going backwards.
    Change back[Count];

    /// Four more than a multiple of 32, so that neighbouring lanes use neighbouring banks.
    __host__ __device__ int sums_pitch() const { return chunks_at_once * chunk + 4; }
    __host__ __device__ int slots() const { return shared_chunks + chunks_at_once; }
};

/// How a line is cut into chunks, and those among the blocks.
struct Cuts {
    int size;
    int first;
    int chunks_a_block;
    /// On each sample. Even 1 is of use: the product frees the sample's register, so the next load can start early.
    float gain;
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
                                        blockIdx.x * Block<K>::lines + line - between.shift, sharpening);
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

/// Adds each value's part of a result to `sums`.
template <bool Forwards, int Count>
__device__ __forceinline__ void push(const Window<Count>& window, const float (&values)[run],
                                     float2 (&resonators)[Count], float4 (&sums)[run / 4]) {
#pragma unroll
    for (int step = 0; step < run; ++step) {
        const int i = Forwards ? step : run - 1 - step;
        float& sum = (&sums[i / 4].x)[i % 4];
        sum = fmaf(values[i], window.last_tap, sum);
#pragma unroll
        for (int k = 0; k < Count; ++k) {
            const Term& term = window.terms.at[k];
            resonators[k].y += fmaf(-term.stiffness, resonators[k].x, values[i]);
            resonators[k].x += resonators[k].y;
            sum = fmaf(term.of_height, resonators[k].x, fmaf(term.of_speed, resonators[k].y, sum));
        }
    }
}

template <class K, class Pass>
__global__ void __launch_bounds__(Block<K>::threads, K::planes == 3 ? 6 : 5)
    walk(cuda::Slice slice, const __grid_constant__ Pass pass, Cuts cuts,
         const __grid_constant__ Window<Block<K>::terms> window) {
    using B = Block<K>;
    const int lane = threadIdx.x % B::lanes;
    const int own = threadIdx.x / B::lanes;
    const int line = blockIdx.x * B::lines + lane / K::planes;
    const int chunk = window.chunk;
    const int turn_length = chunks_at_once * chunk;
    float* const block_sums = cuda::shared_array<float>();
    auto* const own_sums = reinterpret_cast<float4*>(block_sums + lane * window.sums_pitch() + own * chunk);
    float2* const ring = reinterpret_cast<float2*>(block_sums + B::lanes * window.sums_pitch()) + lane;
    const auto kept = [ring](int slot, int k) -> float2& { return ring[(slot * B::terms + k) * B::lanes]; };

    const int begin = cuts.first + slice.block_y() * cuts.chunks_a_block * chunk;
    const int end = min(begin + cuts.chunks_a_block * chunk, cuts.size);
    int turn = begin - round_up(window.shared_chunks, chunks_at_once) * chunk;
    Reader<typename Pass::Source> reader(pass.source(line, lane % K::planes), cuts, turn + own * chunk + window.radius);
    float values[run];
    float2 resonators[B::terms];
    int slot = own;
    const auto go_forwards = [&](bool keeps_sums, int next_run) {
        const int first = turn + own * chunk;
#pragma unroll
        for (int k = 0; k < B::terms; ++k) resonators[k] = {};
#pragma unroll 1
        for (int done = 0; done < chunk; done += run) {
            reader.take(values, done + run < chunk ? first + window.radius + done + run : next_run);
            float4 sums[run / 4] = {};
            push<true>(window, values, resonators, sums);
#pragma unroll
            for (int i = 0; keeps_sums && i < run / 4; ++i) own_sums[done / 4 + i] = sums[i];
        }
        if (first >= begin - window.shared_chunks * chunk) {
#pragma unroll
            for (int k = 0; k < B::terms; ++k) kept(slot, k) = resonators[k];
        }
        // The next turn's slot holds the oldest chunk that this one needs.
        slot += chunks_at_once;
        if (slot >= window.slots()) slot -= window.slots();
    };

    // These turns only fill the ring.
    for (; turn < begin; turn += turn_length) go_forwards(false, turn + turn_length + own * chunk + window.radius);
    for (; turn < end; turn += turn_length) {
        const int first = turn + own * chunk;
        const int trailing = first - window.radius;
        const int last_run = chunk + round_up(window.rest, run) - run;
        go_forwards(true, trailing + last_run);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < B::terms; ++k) resonators[k] = {};
#pragma unroll 2
        for (int index = 0, from = slot; index < window.shared_chunks; ++index) {
#pragma unroll
            for (int k = 0; k < B::terms; ++k) resonators[k] = window.onwards[k](resonators[k], kept(from, k));
            if (++from == window.slots()) from = 0;
        }
#pragma unroll
        for (int k = 0; k < B::terms; ++k) resonators[k] = window.back[k](resonators[k]);

#pragma unroll 1
        for (int done = last_run; done >= 0; done -= run) {
            reader.take(values, done > 0 ? trailing + done - run : first + turn_length + window.radius);
            float4 sums[run / 4] = {};
            if (done >= chunk) {
#pragma unroll
                for (int i = 0; i < run; ++i) values[i] = (i | 1) < chunk + window.rest - done ? values[i] : 0;
                push<false>(window, values, resonators, sums);
                continue;
            }
#pragma unroll
            for (int i = 0; i < run / 4; ++i) sums[i] = own_sums[done / 4 + i];
            push<false>(window, values, resonators, sums);
            pass.put(line, lane % K::planes, first + done, sums, own_sums + done / 4);
        }
        pass.finish(turn, turn_length, block_sums, window.sums_pitch());
        __syncthreads();
    }
}

/// The one that leaves the least work for the rest and the ring.
int chunk_for(int radius) {
    // In instructions: for a sample of the rest, for a chunk in the ring, and for a turn.
    const auto cost = [radius](int chunk) {
        const int shared_chunks = 2 * radius / chunk;
        return (20.0 * round_up(2 * radius % chunk, run) + 30.0 * shared_chunks + 300) / chunk;
    };
    const int longest = std::min(2 * radius / run * run, longest_chunk);
    return longest == longest_chunk && cost(longest - run) < cost(longest) ? longest - run : longest;
}

template <int Count>
Window<Count> window_of(double sigma, const std::vector<float>& taps) {
    const int radius = static_cast<int>(taps.size()) - 1;
    const int chunk = chunk_for(radius);
    Window<Count> window{radius, chunk, 2 * radius / chunk - 1, 2 * radius % chunk, {}, 0, {}, {}};
    constexpr auto cosines = bell_as_cosines<Count>();
    // The outermost taps are exact, and the terms make up the others' total.
    double total = 0;
    for (const auto& [frequency, amplitude] : cosines)
        total += amplitude * std::sin(frequency / sigma * (radius - 0.5)) / std::sin(frequency / sigma / 2);
    const double gain = (1 - 2.0 * taps.back()) / total;

    double last_tap = taps.back();
    for (int k = 0; k < Count; ++k) {
        const double angle = cosines[k].frequency / sigma;
        window.terms.at[k] = term_of(angle, cosines[k].amplitude * gain, radius);
        last_tap -= cosines[k].amplitude * gain * std::cos(angle * radius);
        // So many samples after a push of 1. The states at -1 and 0 are (0, 1) and (1, 1).
        const auto height = [angle](int time) { return std::sin(angle * (time + 1)) / std::sin(angle); };
        const auto speed = [&](int time) { return height(time) - height(time - 1); };
        const auto change = [&](int from_minus_one, int from_zero) {
            return Change{{static_cast<float>(height(from_zero) - height(from_minus_one)),
                           static_cast<float>(speed(from_zero) - speed(from_minus_one))},
                          {static_cast<float>(height(from_minus_one)), static_cast<float>(speed(from_minus_one))}};
        };
        const int way_back = 2 * radius - 1 - chunk - round_up(window.rest, run);
        window.onwards[k] = change(chunk - 1, chunk);
        window.back[k] = change(way_back + 1, way_back);
    }
    window.last_tap = static_cast<float>(last_tap);
    return window;
}

template <class K, class Pass>
void launch_walk(cuda::Context& gpu, const char* name, const Pass& pass, const Window<Block<K>::terms>& window,
                 int lines, int size, int origin, float gain) {
    using B = Block<K>;
    const size_t shared_bytes =
        B::lanes * (sizeof(float) * window.sums_pitch() + sizeof(float2) * B::terms * window.slots());
    const int strips = divide_up(lines, B::lines);
    const int chunks = divide_up(size + origin % window.chunk, window.chunk);
    // Short walks share the device evenly, but each must first fill its ring. A small picture needs them anyway.
    const int resident = gpu.resident_blocks(walk<K, Pass>, B::threads, shared_bytes);
    const auto walks_of = [chunks](int length) { return chunks / std::max(length, chunks_at_once); };
    const int walks = std::max({1, std::min(walks_of(6 * window.shared_chunks), divide_up(8 * resident, strips)),
                                std::min(walks_of(window.shared_chunks / 2), resident / strips)});
    const Cuts cuts{size, -(origin % window.chunk), round_up(divide_up(chunks, walks), chunks_at_once), gain};
    gpu.launch(name, walk<K, Pass>,
               {strips, divide_up(chunks, cuts.chunks_a_block), dim3(B::threads),
                20.0 * window.chunk * cuts.chunks_a_block, shared_bytes},
               pass, cuts, window);
}

}  // namespace

void blur_in_chunks(const Job& job, double sigma, const std::vector<float>& taps, const Sharpening& sharpening) {
    const ImageInfo& image = job.input.info;
    visit_kind(image, [&]<class K>(K) {
        const int shift = job.top % run;
        const size_t sums = size_t{K::planes} * image.width * round_up(image.height + shift, run);
        const Between<K> between{reinterpret_cast<float*>(job.gpu->scratch(0, sums * sizeof(float))), image.width,
                                 shift};
        const auto window = window_of<Block<K>::terms>(sigma, taps);
        launch_walk<K>(*job.gpu, "gaussian_down", Down<K>{job.input, between}, window, image.width, image.height,
                       job.top, weight_gain<K>);
        launch_walk<K>(*job.gpu, "gaussian_across", Across<K>{between, job.input, job.output, sharpening}, window,
                       image.height + shift, image.width, job.left, 1);
    });
}

}  // namespace warpshop::filters::gaussian
