// The wide blur of waves.h: down the columns, and then along the rows, with the same kernel.
//
// Why it is fast: a sample costs the same few multiply-adds at any sigma, so only the memory traffic is left. The two
// sweeps of a segment run side by side, in two warps, whose lanes take 32 neighbouring lines. Each leaves its parts of
// the first half that it passes in memory, and adds the other's to its parts of the second half.
//
//     warp 0, forwards     store > > > > | > > > >  add and finish
//     warp 1, backwards   finish < < < < | < < < <  store
//                                     barrier
//
// A thread starts all its loads, those of its next eight samples too, before it works on the current ones.

#include "gpu/cuda/context.h"
#include "gpu/cuda/samples.cuh"
#include "gpu/filters/gaussian/blur.cuh"
#include "gpu/filters/gaussian/waves.h"

namespace warpshop::filters::gaussian {
namespace {

constexpr int run = Segments::run;

__device__ __forceinline__ void prefetch(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Colour times alpha, and alpha, for a run of one line.
template <class K>
using RunOfSums = float[K::planes][run];

template <class K>
using RunOfPixels = cuda::Pixels<K, run>;

/// Sums for a whole picture, in pieces of 16 bytes. A piece holds neighbours in one line, and the next piece the same
/// of the next line, so that a warp moves a run of its 32 lines in whole cache lines.
template <class K>
struct Sums {
    /// Eight bits of fraction are enough for an 8-bit result, unless it is divided by alpha.
    static constexpr bool is_short = sizeof(typename K::Sample) == 1 && !K::has_alpha;
    static constexpr float units_a_level = is_short ? 256 : 1;
    using Number = std::conditional_t<is_short, uint16_t, float>;
    static constexpr int piece = sizeof(uint4) / sizeof(Number);
    using Piece = cuda::Samples<Number, piece>;

    Sums(cuda::Context& gpu, size_t slot, int line_count, const Segments& segments)
        : lines(line_count), shift(-segments.first % run) {
        const size_t numbers = size_t{K::planes} * lines * round_up(segments.size + shift, run);
        data = reinterpret_cast<Number*>(gpu.scratch(slot, numbers * sizeof(Number)));
    }

    /// The piece that holds `position`, or with `part` = 1 the one that follows it in the line.
    __device__ uint4* piece_at(int line, int position, int plane, int part) const {
        const unsigned first = static_cast<unsigned>(position + shift) / piece * K::planes;
        return reinterpret_cast<uint4*>(data) + size_t{first} * lines + line +
               size_t{lines} * (part * K::planes + plane);
    }

    __device__ void load(int line, int position, Piece (&pieces)[K::planes][run / piece]) const {
#pragma unroll
        for (int i = 0; i < K::planes * run; i += piece) {
            pieces[i / run][i % run / piece] = Piece::load(piece_at(line, position, i / run, i % run / piece));
        }
    }

    __device__ void store(int line, int position, const RunOfSums<K>& sums) const {
#pragma unroll
        for (int first = 0; first < K::planes * run; first += piece) {
            Piece numbers;
#pragma unroll
            for (int i = 0; i < piece; ++i) {
                numbers.set_bits(i, __float_as_uint(sums[first / run][first % run + i] + (is_short ? 0x1p23F : -0.F)));
            }
            numbers.store(piece_at(line, position, first / run, first % run / piece));
        }
    }

    Number* data;
    unsigned lines;
    /// Puts the start of each run at that of a piece.
    int shift;
};

/// The samples of one line, which have `Parts` parts in memory. Finding one is a single multiply-add.
template <class Part, int Parts>
struct Line {
    struct Sample {
        Part parts[Parts];
    };

    __device__ Sample load(unsigned position) const {
        Sample sample;
#pragma unroll
        for (int i = 0; i < Parts; ++i) sample.parts[i] = Part::load(starts[i] + size_t{position} * stride);
        return sample;
    }

    __device__ void announce(unsigned position) const {
#pragma unroll
        for (int i = 0; i < Parts; ++i) prefetch(starts[i] + size_t{position} * stride);
    }

    const std::byte* starts[Parts];
    unsigned stride;
};

/// The first pass: the lines are the picture's columns, and their results replace the parts.
template <class K>
struct Down {
    using Source = Line<cuda::Pixels<K>, 1>;

    ImageView input;
    Sums<K> parts;

    __device__ Source source(int x) const {
        return {{input.data + sizeof(typename K::Pixel) * x}, static_cast<unsigned>(input.pitch)};
    }
    __device__ static float level(const typename Source::Sample& sample, int plane) {
        constexpr float to_fraction = 1 / full_scale<typename K::Sample>;
        const cuda::Pixels<K>& pixel = sample.parts[0];
        return K::has_alpha && plane < 3 ? pixel.level(plane) * (pixel.level(K::channels - 1) * to_fraction)
                                         : pixel.level(plane);
    }
    __device__ RunOfPixels<K> originals(int /*x*/, int /*y*/) const { return {}; }
    __device__ void finish(int x, int y, const RunOfSums<K>& sums, const RunOfPixels<K>& /*originals*/) const {
        parts.store(x, y, sums);
    }
};

/// The second pass: the lines are the rows of the first one's result.
template <class K>
struct Across {
    using Number = typename Sums<K>::Number;
    using Source = Line<cuda::Samples<Number, 1>, K::planes>;

    Sums<K> columns;
    Sums<K> parts;
    ImageView input;
    ImageView output;
    Sharpening sharpening;

    __device__ Source source(int y) const {
        Source row{{}, sizeof(uint4)};
#pragma unroll
        for (int plane = 0; plane < K::planes; ++plane) {
            row.starts[plane] = reinterpret_cast<const std::byte*>(columns.piece_at(0, y, plane, 0)) +
                                (y + columns.shift) % Sums<K>::piece * sizeof(Number);
            // Hides how the address came about, or the compiler would work it out again for each load.
            asm("" : "+l"(row.starts[plane]));
            __builtin_assume(__isGlobal(row.starts[plane]));
        }
        return row;
    }
    __device__ static float level(const typename Source::Sample& sample, int plane) {
        return sample.parts[plane].level(0);
    }

    /// The run's own pixels, where sharpening will need them.
    __device__ RunOfPixels<K> originals(int y, int x) const {
        return sharpening.on && parts.shift == 0 ? cuda::load_pixels<K, run>(input, x, y) : RunOfPixels<K>{};
    }

    __device__ void finish(int y, int x, const RunOfSums<K>& sums, const RunOfPixels<K>& originals) const {
        if (parts.shift == 0) return finish_pixels<run>(y, x, sums, 0, originals);
            // Only a tile has runs that are not aligned in memory.
#pragma unroll
        for (int i = 0; i < run; ++i) {
            if (x + i < 0 || x + i >= output.info.width) continue;
            finish_pixels<1>(y, x + i, sums, i, cuda::load_pixels<K>(input, x + i, y));
        }
    }

    template <int Count>
    __device__ void finish_pixels(int y, int x, const RunOfSums<K>& sums, int first,
                                  cuda::Pixels<K, Count> pixels) const {
        constexpr float full = full_scale<typename K::Sample>;
        const auto alpha = [&](int i) { return K::has_alpha ? sums[K::planes - 1][first + i] : full; };
        const auto set_colors = [&](auto result) {
#pragma unroll
            for (int i = 0; i < Count; ++i) {
                const bool is_visible = (full == 1 ? fabsf(alpha(i)) : alpha(i)) > 1e-30F;
                const float to_level = !K::has_alpha ? 1 / Sums<K>::units_a_level
                                       : is_visible  ? __fdividef(full, alpha(i))
                                                     : 0;
                // Zero times a NaN in a transparent float pixel would still be NaN.
                const bool is_zero = std::is_same_v<typename K::Sample, float> && !is_visible;
#pragma unroll
                for (int c = 0; c < K::Pixel::colors; ++c) {
                    const float blurred = is_zero ? 0 : __fmul_rn(sums[c][first + i], to_level);
                    pixels.set_level(K::channels * i + c, result(K::channels * i + c, blurred));
                }
            }
        };
        if (sharpening.on) {
            set_colors([&](int index, float blurred) { return sharpening(pixels.level(index), blurred); });
        } else {
            set_colors([](int /*index*/, float blurred) { return blurred; });
            if constexpr (K::channels == 4) {
#pragma unroll
                for (int i = 0; i < Count; ++i) pixels.set_level(4 * i + 3, alpha(i));
            }
        }
        cuda::store_pixels<K>(output, x, y, pixels);
    }
};

template <class K>
struct Springs {
    static constexpr int count = wave_count<typename K::Sample>;

    float heights[K::planes][count] = {};
    float speeds[K::planes][count] = {};

    /// Replaces each level with its part of a result.
    template <bool Forwards>
    __device__ void push(const Waves<count>& waves, RunOfSums<K>& sums) {
#pragma unroll
        for (int step = 0; step < run; ++step) {
            const int i = Forwards ? step : run - 1 - step;
#pragma unroll
            for (int plane = 0; plane < K::planes; ++plane) {
                const float level = sums[plane][i];
                float sum = 0;
#pragma unroll
                for (int k = 0; k < count; ++k) {
                    float& height = heights[plane][k];
                    float& speed = speeds[plane][k];
                    speed += fmaf(-waves.at[k].stiffness, height, level);
                    height += speed;
                    sum = fmaf(waves.at[k].of_height, height, fmaf(waves.at[k].of_speed, speed, sum));
                }
                sums[plane][i] = sum;
            }
        }
    }
};

/// With fewer than six blocks on each multiprocessor, a photograph's longest segments would take a second wave. Only
/// deep pictures with alpha need too many registers for that.
template <class K, class Pass>
__global__ void __launch_bounds__(2 * cuda::warp_size, K::planes* Springs<K>::count <= 12 ? 6 : 4)
    sweep(cuda::Slice slice, const __grid_constant__ Pass pass, Segments segments, Waves<Springs<K>::count> waves) {
    const int wanted_line = blockIdx.x * cuda::warp_size + threadIdx.x;
    const int line = min(wanted_line, static_cast<int>(pass.parts.lines) - 1);
    const bool forwards = threadIdx.y == 0;
    const int stride = forwards ? run : -run;
    const int reach = forwards ? segments.radius : -segments.radius;
    const int runs = segments.length / run;

    const typename Pass::Source source = pass.source(line);
    typename Pass::Source::Sample next[run];
    const auto fetch = [&](int position) {
        const auto place = [&](int step) { return max(0, min(position + reach + step, segments.size - 1)); };
#pragma unroll
        for (int i = 0; i < run; ++i) next[i] = source.load(place(i));
        // Two bytes a lane are too few under way to keep the memory busy, so each lane also asks for a later sample.
        if (Sums<K>::is_short) source.announce(place(stride + threadIdx.x % run));
    };
    // The sweep begins one run early, of which only the samples past the segment's middle count.
    int position = segments.start(slice.block_y()) + (forwards ? -run : segments.length);
    fetch(position);
#pragma unroll
    for (int i = 0; i < run; ++i) {
        if ((forwards ? run - 1 - i : i) >= segments.lead()) next[i] = {};
    }

    Springs<K> springs;
    for (int done = -1; done < runs; ++done, position += stride) {
        if (done == runs / 2) __syncthreads();
        if (forwards ? position >= segments.size : position + run <= 0) continue;
        const bool has_results = done >= 0 && wanted_line == line && position + run > 0 && position < segments.size;
        const bool finishes = has_results && done >= runs / 2;

        RunOfSums<K> sums;
#pragma unroll
        for (int i = 0; i < K::planes * run; ++i) sums[i / run][i % run] = Pass::level(next[i % run], i / run);
        if (done + 1 < runs) fetch(position + stride);
        typename Sums<K>::Piece others[K::planes][run / Sums<K>::piece];
        RunOfPixels<K> originals;
        if (finishes) {
            pass.parts.load(line, position, others);
            originals = pass.originals(line, position);
        }

        forwards ? springs.template push<true>(waves, sums) : springs.template push<false>(waves, sums);
        if (finishes) {
#pragma unroll
            for (int i = 0; i < K::planes * run; ++i) {
                sums[i / run][i % run] += others[i / run][i % run / Sums<K>::piece].level(i % Sums<K>::piece);
            }
            pass.finish(line, position, sums, originals);
        } else if (has_results) {
            pass.parts.store(line, position, sums);
        }
    }
}

template <class K, class Pass>
void launch_sweeps(const Job& job, const char* name, const Pass& pass, const Segments& segments, double gain) {
    const cuda::Grid grid{divide_up<int>(pass.parts.lines, cuda::warp_size), segments.count(), dim3(cuda::warp_size, 2),
                          100.0 * segments.length};
    job.gpu->launch(name, sweep<K, Pass>, grid, pass, segments,
                    waves_of<Springs<K>::count>(job.step.number("sigma"), gain));
}

}  // namespace

void blur_with_sweeps(const Job& job, const Sharpening& sharpening) {
    const ImageInfo& image = job.input.info;
    const int radius = radius_of(job.step.number("sigma"));
    const Segments down(radius, image.height, job.top);
    const Segments across(radius, image.width, job.left);
    visit_kind(image, [&]<class K>(K) {
        const Sums<K> columns(*job.gpu, 0, image.width, down);
        const Sums<K> parts(*job.gpu, 1, image.height, across);
        launch_sweeps<K>(job, "gaussian_down", Down<K>{job.input, columns}, down, Sums<K>::units_a_level);
        launch_sweeps<K>(job, "gaussian_across", Across<K>{columns, parts, job.input, job.output, sharpening}, across,
                         1);
    });
}

}  // namespace warpshop::filters::gaussian
