// Why it is fast: the grid takes a fixed number of samples, so only the last pass touches every pixel.
//
//     first launches   . 0 . . 1 . . 2 .   thread n takes one sample, or one entry of the small grid
//     last launch      0 1 2 3 4 5 6 7 8   thread n loads two pixels, and the entries around them from the cache
//
// On floats, memory and instructions bound that launch about equally. On integers, instructions do.

#include "gpu/filters/common/gpu_runner.cuh"
#include "gpu/filters/common/tiling.cuh"
#include "gpu/filters/tone/tone.h"

namespace warpshop::filters::tone {
namespace {

/// With one pixel a thread, too few loads are under way while the arithmetic runs.
constexpr int rows_a_thread = 2;

__global__ void __launch_bounds__(runner_threads) relight(cuda::Slice slice, const __grid_constant__ Relight work) {
    const auto [x, top] = patch_origin(slice, 1, rows_a_thread);
    const ImageInfo& info = work.output.info;
    if (x >= info.width || top >= info.height) return;
    Levels pixels[rows_a_thread];
    const auto load = [&]<class T>(T) {
#pragma unroll
        for (int row = 0; row < rows_a_thread; ++row)
            pixels[row] = read_levels_of<T>(work.input, x, min(top + row, info.height - 1));
    };
    info.depth() == Depth::f32 ? load(float{}) : info.depth() == Depth::u8 ? load(uint8_t{}) : load(uint16_t{});
#pragma unroll
    for (int row = 0; row < rows_a_thread; ++row) {
        if (top + row < info.height) write_levels(work.output, x, top + row, work.relit(pixels[row], x, top + row));
    }
}

}  // namespace

void run_tuned(const Job& job) {
    const Relight work = prepare(GpuRunner(job), job);
    cuda::Grid grid = patch_grid(job.output.info, 1, rows_a_thread, runner_threads, runner_threads);
    grid.thread_work = 300.0 * rows_a_thread;
    job.gpu->launch("relight", relight, grid, work);
}

void survey_on_gpu(const Job& job) { run_survey(GpuRunner(job), job); }

}  // namespace warpshop::filters::tone
