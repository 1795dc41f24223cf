#pragma once

// Why it is fast: it has the shape of a copy. A thread moves two runs of 16 bytes, both loads start before any
// arithmetic, and the arithmetic hides behind the memory traffic of the other warps. A small picture is over in one
// wave of blocks and hides little, so there are few arguments and little address arithmetic before the first load:
// the picture is taken as one long row, padding included, wherever the two pitches allow.
//
//     | 0 1 2 ... 255 | 0 1 2 ... 255 | 0 1 2 ...      the thread that moves each run of 16 bytes
//     |<----------- one block ------->|

#include <algorithm>
#include <climits>

#include "gpu/cuda/context.h"
#include "gpu/cuda/samples.cuh"
#include "gpu/filters/common/pointwise.cuh"

namespace warpshop::filters {

/// With one, too few bytes are under way to keep the memory busy.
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

/// The pitches count runs.
template <class In, class Out, class Formula>
__global__ void map_runs(cuda::Slice slice, unsigned runs_a_row, const In* input, Out* output, unsigned input_pitch,
                         unsigned output_pitch, const __grid_constant__ Formula formula) {
    constexpr size_t pixels = run_pixels<In, Out>;
    using Run = cuda::Pixels<In, pixels>;
    const unsigned first = blockIdx.x * blockDim.x * runs_a_thread + threadIdx.x;
    const size_t y = static_cast<unsigned>(slice.block_y());

    Run runs[runs_a_thread];
#pragma unroll
    for (int i = 0; i < runs_a_thread; ++i) {
        const unsigned x = first + i * blockDim.x;
        if (x < runs_a_row) runs[i] = Run::load(input + (y * input_pitch + x) * pixels);
    }
    const auto& ready = staged(formula);
#pragma unroll
    for (int i = 0; i < runs_a_thread; ++i) {
        const unsigned x = first + i * blockDim.x;
        if (x < runs_a_row) evaluate_run<In, Out>(ready, runs[i]).store(output + (y * output_pitch + x) * pixels);
    }
}

/// Both pictures must own their rows' padding, as those of a backend do.
template <class In, class Out, class Formula>
void map_as(cuda::Context& gpu, const char* name, const ImageView& input, const ImageView& output,
            const Formula& formula) {
    constexpr int pixels = run_pixels<In, Out>;
    const ImageInfo& info = output.info;
    const unsigned input_pitch = input.pitch / (sizeof(In) * pixels);
    const unsigned output_pitch = output.pitch / (sizeof(Out) * pixels);
    const bool is_one_row = input_pitch == output_pitch && int64_t{input_pitch} * info.height <= INT_MAX;
    const unsigned runs = is_one_row ? input_pitch * info.height : divide_up(info.width, pixels);
    // Blocks of equal size, so that a row's last is not nearly idle.
    const unsigned blocks = divide_up(runs, most_mapping_threads * runs_a_thread);
    const unsigned threads = round_up(divide_up(runs, blocks * runs_a_thread), fewest_mapping_threads);
    const cuda::Grid grid{static_cast<int>(blocks), is_one_row ? 1 : info.height, dim3(threads),
                          50.0 * runs_a_thread * pixels};
    gpu.launch(name, map_runs<In, Out, Formula>, grid, runs, input.row<In>(0), output.row<Out>(0), input_pitch,
               output_pitch, formula);
}

template <Reshape Change, class Formula>
void map_pixels(const Job& job, const Formula& formula) {
    visit_formats<Change>(job.input.info, job.output.info, [&]<class In, class Out>(In, Out) {
        map_as<In, Out>(*job.gpu, job.step.filter->id.c_str(), job.input, job.output, formula);
    });
}

}  // namespace warpshop::filters
