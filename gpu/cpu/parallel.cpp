#include "gpu/cpu/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/pixel.h"

namespace warpshop::cpu {

void check_stop(const Job& job) {
    if (job.stop.stop_requested()) throw Cancelled();
}

void for_each_band(const Job& job, int count, int band_size, const std::function<void(int, int)>& work) {
    const auto run_band = [&](int band) {
        check_stop(job);
        const int first = band * band_size;
        work(first, first + std::min(band_size, count - first));
    };
    const int bands = divide_up(count, band_size);
    if (bands == 1) return run_band(0);
    // Isolated, so that a thread that waits here takes on no other picture of a batch.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, bands, run_band, tbb::simple_partitioner()); });
}

void for_each_row_band(const Job& job, int least_rows, const std::function<void(int, int)>& work) {
    constexpr int bands_per_thread = 8;
    constexpr int least_pixels = 4096;
    const ImageInfo& info = job.output.info;
    const int threads = tbb::this_task_arena::max_concurrency();
    const int rounds = std::clamp(info.height / threads / least_rows, 1, bands_per_thread);
    const int rows = std::max(divide_up(info.height, threads * rounds), least_pixels / info.width);
    for_each_band(job, info.height, rows, work);
}

void for_each_row(const Job& job, const std::function<void(int)>& work) {
    for_each_row_band(job, 1, [&](int first, int end) {
        for (int y = first; y < end; ++y) {
            check_stop(job);
            work(y);
        }
    });
}

void copy_in_parallel(const ImageView& from, const ImageView& to) {
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(0, from.info.height,
                          [&](int y) { std::copy_n(from.row(y), from.info.row_bytes(), to.row(y)); });
    });
}

void copy_input(const Job& job) {
    for_each_row(job, [&](int y) { std::copy_n(job.input.row(y), job.input.info.row_bytes(), job.output.row(y)); });
}

void for_each_tile(const Job& job, int width, int height, const std::function<void(const Tile&)>& work) {
    const ImageInfo& info = job.output.info;
    const int columns = divide_up(info.width, width);
    for_each_band(job, columns * divide_up(info.height, height), 1, [&](int index, int /*end*/) {
        const int x = index % columns * width;
        const int y = index / columns * height;
        work({x, y, std::min(width, info.width - x), std::min(height, info.height - y)});
    });
}

}  // namespace warpshop::cpu
