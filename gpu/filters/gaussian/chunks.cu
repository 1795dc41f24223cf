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
// chunk has left the cache, so each pass reads its input twice. A window too short for a chunk is applied tap by tap.
//
// Nothing is subtracted, so a NaN or a huge value reaches only the windows that contain it. Chunks are counted from the
// whole picture's edge, so a region adds the same numbers in the same order.

#include <algorithm>

#include "gpu/cuda/context.h"
#include "gpu/filters/gaussian/passes.cuh"

namespace warpshop::filters::gaussian {
namespace {

/// With longer ones, the sums leave room for too few blocks. They and the ring take up to 58 KB.
constexpr int longest_chunk = 48;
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
    if (cuts.is_needed != nullptr && *cuts.is_needed == 0) return;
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

/// For a window too short to hold a chunk, as cells have.
struct ShortTaps {
    static constexpr int radius = run / 2;
    static constexpr int chunk = 2 * run;
    static constexpr int sums_pitch = chunks_at_once * chunk + 4;

    /// By distance.
    float at[radius + 1];
};

/// A block takes one turn.
template <class K, class Pass>
__global__ void __launch_bounds__(Block<K>::threads) apply_taps(cuda::Slice slice, const __grid_constant__ Pass pass,
                                                                Cuts cuts, const __grid_constant__ ShortTaps taps) {
    using B = Block<K>;
    constexpr int chunk = ShortTaps::chunk;
    __shared__ float4 block_sums[B::lanes][ShortTaps::sums_pitch / 4];
    const int lane = threadIdx.x % B::lanes;
    const int own = threadIdx.x / B::lanes;
    const int line = blockIdx.x * B::lines + lane / K::planes;
    const int turn = cuts.first + slice.block_y() * chunks_at_once * chunk;
    const int first = turn + own * chunk;
    const int first_read = first - ShortTaps::radius;

    Reader<typename Pass::Source> reader(pass.source(line, lane % K::planes), cuts, first_read);
    float values[chunk / run + 1][run];
    reader.take(values[0], first_read + run);
#pragma unroll
    for (int done = 0; done < chunk; done += run) {
        reader.take(values[done / run + 1], first_read + min(done + 2 * run, chunk));
        float4 sums[run / 4] = {};
#pragma unroll
        for (int i = 0; i < run; ++i) {
            float& sum = (&sums[i / 4].x)[i % 4];
#pragma unroll
            for (int tap = 0; tap <= 2 * ShortTaps::radius; ++tap) {
                const int place = done + i + tap;
                sum = fmaf(values[place / run][place % run], taps.at[abs(tap - ShortTaps::radius)], sum);
            }
        }
        pass.put(line, lane % K::planes, first + done, sums, &block_sums[lane][(own * chunk + done) / 4]);
    }
    pass.finish(turn, chunks_at_once * chunk, &block_sums[0][0].x, ShortTaps::sums_pitch);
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
Window<Count> window_of(const Bell& bell) {
    const double sigma = bell.sigma;
    const std::vector<float>& taps = bell.taps;
    const int radius = radius_of(taps);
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
void launch_walk(cuda::Context& gpu, const char* name, const Pass& pass, const Bell& bell, int lines, int size,
                 int origin, float gain, const Doubt& doubt) {
    using B = Block<K>;
    const int strips = divide_up(lines, B::lines);
    if constexpr (std::is_same_v<typename K::Sample, float>) {
        if (radius_of(bell.taps) <= ShortTaps::radius) {
            ShortTaps taps{};
            std::copy(bell.taps.begin(), bell.taps.end(), taps.at);
            const int turns = divide_up(size + origin % run, chunks_at_once * ShortTaps::chunk);
            return gpu.launch(name, apply_taps<K, Pass>, {strips, turns, dim3(B::threads), 30.0 * ShortTaps::chunk},
                              pass, Cuts{size, -(origin % run), chunks_at_once, gain, nullptr}, taps);
        }
    }
    const auto window = window_of<B::terms>(bell);
    const size_t shared_bytes =
        B::lanes * (sizeof(float) * window.sums_pitch() + sizeof(float2) * B::terms * window.slots());
    const int chunks = divide_up(size + origin % window.chunk, window.chunk);
    // Short walks share the device evenly, but each must first fill its ring. A small picture needs them anyway.
    const int resident = gpu.resident_blocks(walk<K, Pass>, B::threads, shared_bytes);
    const auto walks_of = [chunks](int length) { return chunks / std::max(length, chunks_at_once); };
    const int walks = std::max({1, std::min(walks_of(6 * window.shared_chunks), divide_up(8 * resident, strips)),
                                std::min(walks_of(window.shared_chunks / 2), resident / strips)});
    const Cuts cuts{size, -(origin % window.chunk), round_up(divide_up(chunks, walks), chunks_at_once), gain,
                    doubt.is_raised};
    gpu.launch(name, walk<K, Pass>,
               {strips, divide_up(chunks, cuts.chunks_a_block), dim3(B::threads),
                20.0 * window.chunk * cuts.chunks_a_block, shared_bytes},
               pass, cuts, window);
}

}  // namespace

void blur_in_chunks(const Job& job, const Bell& down, const Bell& across, const Sharpening& sharpening,
                    const Doubt& doubt) {
    const ImageInfo& image = job.input.info;
    visit_kind(image, [&]<class K>(K) {
        const int shift = job.top % run;
        const size_t sums = size_t{K::planes} * image.width * round_up(image.height + shift, run);
        const Between<K> between{reinterpret_cast<float*>(job.gpu->scratch(0, sums * sizeof(float))), image.width,
                                 shift};
        launch_walk<K>(*job.gpu, "gaussian_down", Down<K>{job.input, between}, down, image.width, image.height, job.top,
                       weight_gain<K>, doubt);
        launch_walk<K>(*job.gpu, "gaussian_across", Across<K>{between, job.input, job.output, sharpening, doubt},
                       across, image.height + shift, image.width, job.left, 1, doubt);
    });
}

}  // namespace warpshop::filters::gaussian
