#pragma once

// Why it is fast: it has the shape of a copy. A thread moves two runs of 16 bytes, both loads start before any
// arithmetic, and the arithmetic hides behind the memory traffic of the other warps. A small picture is over in one
// wave of blocks and hides little, so a picture with no padding is taken as one long row, which needs almost no address
// arithmetic.

#include <algorithm>

#include "gpu/cuda/context.h"
#include "gpu/cuda/samples.cuh"
#include "gpu/filters/common/pointwise.cuh"

namespace warpshop::filters {

inline constexpr int runs_a_thread = 2;
/// A formula's `stage` may count on this many.
inline constexpr int fewest_mapping_threads = 64;
inline constexpr int most_mapping_threads = 256;
template <class In, class Out>
inline constexpr int run_pixels = 16 / std::max(sizeof(In), sizeof(Out));

/// A formula with a `stage` member first lets the whole block prepare the formula that is used.
template <class Formula>
__device__ __forceinline__ decltype(auto) staged(const Formula& formula) {
    if constexpr (requires { formula.stage(); }) {
        return formula.stage();
    } else {
        return (formula);
    }
}

/// A formula with a `map_run` member takes the pixels as they lie packed in registers, where the format stays the same.
template <class Formula, class In, class Out, class Run>
concept MapsRuns = std::is_same_v<In, Out> && requires(Formula formula, Run run) {
    formula.template map_run<In>(run);
};

template <class In, class Out, class Formula, class Run>
__device__ __forceinline__ auto evaluate_run(const Formula& formula, const Run& run) {
    if constexpr (MapsRuns<Formula, In, Out, Run>) {
        return formula.template map_run<In>(run);
    } else {
        cuda::Pixels<Out, run_pixels<In, Out>> results;
#pragma unroll
        for (int i = 0; i < run_pixels<In, Out>; ++i) {
            cuda::set_pixel(results, i, evaluate<Out>(formula, cuda::get_pixel<In>(run, i)));
        }
        return results;
    }
}

template <class In, class Out, class Formula>
__global__ void map_runs(cuda::Slice slice, ImageView input, ImageView output, unsigned runs_a_row,
                         const __grid_constant__ Formula formula) {
    constexpr size_t pixels = run_pixels<In, Out>;
    using Run = cuda::Pixels<In, pixels>;
    const unsigned first = blockIdx.x * blockDim.x * runs_a_thread + threadIdx.x;
    const In* from = input.row<In>(slice.block_y());
    Out* to = output.row<Out>(slice.block_y());

    Run runs[runs_a_thread];
#pragma unroll
    for (int i = 0; i < runs_a_thread; ++i) {
        const unsigned index = first + i * blockDim.x;
        if (index < runs_a_row) runs[i] = Run::load(from + index * pixels);
    }
    const auto& ready = staged(formula);
#pragma unroll
    for (int i = 0; i < runs_a_thread; ++i) {
        const unsigned index = first + i * blockDim.x;
        if (index < runs_a_row) evaluate_run<In, Out>(ready, runs[i]).store(to + index * pixels);
    }
}

template <class In, class Out, class Formula>
void map_as(cuda::Context& gpu, const char* name, const ImageView& input, const ImageView& output,
            const Formula& formula) {
    const ImageInfo& info = output.info;
    const bool is_gapless = input.pitch == input.info.row_bytes() && output.pitch == info.row_bytes();
    const auto runs =
        static_cast<unsigned>(divide_up<size_t>(is_gapless ? info.pixels() : info.width, run_pixels<In, Out>));
    // Blocks of equal size, so that a row's last is not nearly idle.
    const unsigned blocks = divide_up(runs, most_mapping_threads * runs_a_thread);
    const unsigned threads = round_up(divide_up(runs, blocks * runs_a_thread), fewest_mapping_threads);
    gpu.launch(name, map_runs<In, Out, Formula>,
               {.columns = static_cast<int>(blocks),
                .rows = is_gapless ? 1 : info.height,
                .block = dim3(threads),
                .thread_work = 50.0 * runs_a_thread * run_pixels<In, Out>},
               input, output, runs, formula);
}

template <Reshape Change, class Formula>
void map_pixels(const Job& job, const Formula& formula) {
    visit_formats<Change>(job.input.info, job.output.info, [&]<class In, class Out>(In, Out) {
        map_as<In, Out>(*job.gpu, job.step.filter->id.c_str(), job.input, job.output, formula);
    });
}

}  // namespace warpshop::filters
