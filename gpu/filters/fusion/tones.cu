// A tone, such as `curves`, or a formula of whole pixels, that is alone in its pass.
//
// Why it is fast: the curve is applied inside the copy-shaped kernel of common/map.cuh. For 8 bits it is a table, which
// rides in the kernel's arguments and needs no upload. A table for 16 bits would not fit in shared memory, and looking
// it up in global memory takes longer than working the curve out, so deeper pictures do that for each sample.

#include "gpu/filters/common/map.cuh"
#include "gpu/filters/fusion/program.h"
#include "gpu/filters/fusion/tables.cuh"

namespace warpshop::filters::fusion {
namespace {

/// Constant memory, where a kernel's arguments lie, serves one address at a time. Shared memory serves a warp's 32.
template <class T>
__device__ const T& in_shared_memory(const T& value) {
    constexpr int vectors = sizeof(T) / sizeof(uint4);
    static_assert(alignof(T) == sizeof(uint4));
    __shared__ uint4 copy[vectors];
#pragma unroll
    for (int first = 0; first < vectors; first += fewest_mapping_threads) {
        const int index = first + threadIdx.x;
        if (threadIdx.x < fewest_mapping_threads && index < vectors)
            copy[index] = reinterpret_cast<const uint4*>(&value)[index];
    }
    __syncthreads();
    return *reinterpret_cast<const T*>(copy);
}

struct alignas(uint4) ByteTable {
    uint8_t levels[3][256];

    __device__ const ByteTable& stage() const { return in_shared_memory(*this); }

    template <class P>
    __device__ P operator()(P pixel) const {
        for (int c = 0; c < P::colors; ++c) pixel.c[c] = levels[c][pixel.c[c]];
        return pixel;
    }
};

template <class Tone>
struct alignas(uint4) EachSample {
    Tone tone;

    /// A tone as large as `curves` picks a different part of its constants for each sample.
    __device__ const EachSample& stage() const { return sizeof(Tone) > 128 ? in_shared_memory(*this) : *this; }

    template <class P>
    __device__ P operator()(P pixel) const {
#pragma unroll
        for (int c = 0; c < P::colors; ++c) {
            if constexpr (std::is_same_v<typename P::Sample, float>) {
                pixel.c[c] = tone(c, pixel.c[c]);
            } else {
                const float level = cuda::Samples<uint16_t, 1>{{pixel.c[c]}}.level(0);
                pixel.c[c] = cuda::sample_bits<uint16_t>(tone(c, WordLevel{level}) * WordLevel::full);
            }
        }
        return pixel;
    }
};

template <class Formula>
struct EachPixel {
    Formula formula;

    template <class P>
    __device__ P operator()(P pixel) const {
        if constexpr (P::channels == 4) {
            float levels[] = {1.F * pixel.c[0], 1.F * pixel.c[1], 1.F * pixel.c[2]};
            formula(levels);
            for (int c = 0; c < 3; ++c) pixel.c[c] = to_sample<typename P::Sample>(levels[c]);
        }
        return pixel;
    }
};

template <class T, class Tone>
auto kernel_formula(const Tone& tone, int colors) {
    if constexpr (sizeof(T) == 1) {
        ByteTable table{};
        for (int c = 0; c < colors; ++c) {
            for (int level = 0; level < 256; ++level) {
                table.levels[c][level] =
                    to_sample<T>(map_level<double>(tone, {full_scale<T>, full_scale<T>, false}, c, level));
            }
        }
        return table;
    } else {
        return EachSample<Tone>{tone};
    }
}

}  // namespace

void run_alone_on_gpu(const Job& job) {
    const auto run = [&]<class Formula>(const Formula& formula) {
        if constexpr (IsTone<Formula>) {
            visit_formats<Reshape::to_rgba>(job.input.info, job.output.info, [&]<class In, class Out>(In, Out) {
                map_as<In, Out>(*job.gpu, job.step.filter->id.c_str(), job.input, job.output,
                                kernel_formula<typename In::Sample>(formula, Out::colors));
            });
        } else if constexpr (TakesPixels<Formula>) {
            map_pixels<Reshape::to_rgba>(job, EachPixel<Formula>{with_tables_on(*job.gpu, formula)});
        } else {
            run_on_gpu(job, {{job.step, job.input.info, job.output.info}});
        }
    };
    std::visit(run, job.step.filter->formula(job.step, job.input.info).any);
}

}  // namespace warpshop::filters::fusion
