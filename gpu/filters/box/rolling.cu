// The window slides: each step adds the pixel that enters and subtracts the one that leaves, whatever the radius.
// But there is only a thread for each line, and in the row pass neighbouring threads read a whole row apart.

#include "gpu/filters/box/box.h"
#include "gpu/filters/box/iterate.cuh"
#include "gpu/filters/box/total.cuh"
#include "gpu/filters/common/launch_shape.cuh"

namespace warpshop::filters::box {
namespace {

template <class K>
__global__ void __launch_bounds__(most_threads)
    roll_rows(cuda::Slice slice, ImageView input, ImageView sums, Window window, int blocks) {
    using Line = typename Total<K>::Line;
    const int width = input.info.width;
    for (int64_t y = int64_t{slice.block_y()} * blockDim.x + threadIdx.x; y < input.info.height;
         y += int64_t{blocks} * blockDim.x) {
        const auto term = [&](int x) {
            const auto pixel = input.row<typename K::Pixel>(y)[border_index(x, width, window.border)];
            return Total<K>::weighted(pixel);
        };
        Line sum{};
        for (int x = -window.radius; x < window.radius; ++x) Total<K>::add(sum, term(x));
        for (int x = 0; x < width; ++x) {
            const Line entering = term(x + window.radius);
            const Line leaving = term(x - window.radius);
            Total<K>::add(sum, entering);
            sums.row<Line>(y)[x] = sum;
            Total<K>::subtract(sum, leaving);
        }
    }
}

template <class K>
__global__ void __launch_bounds__(most_threads)
    roll_columns(cuda::Slice slice, ImageView sums, ImageView output, Window window, int blocks) {
    using Line = typename Total<K>::Line;
    const int height = output.info.height;
    for (int64_t x = int64_t{slice.block_y()} * blockDim.x + threadIdx.x; x < output.info.width;
         x += int64_t{blocks} * blockDim.x) {
        const auto term = [&](int y) { return sums.row<Line>(border_index(y, height, window.border))[x]; };
        typename Total<K>::Square sum{};
        for (int y = -window.radius; y < window.radius; ++y) Total<K>::add(sum, term(y));
        for (int y = 0; y < height; ++y) {
            const Line entering = term(y + window.radius);
            const Line leaving = term(y - window.radius);
            Total<K>::add(sum, entering);
            output.row<typename K::Pixel>(y)[x] = Total<K>::mean(sum, window.radius);
            Total<K>::subtract(sum, leaving);
        }
    }
}

cuda::Grid line_grid(const Step& step, int lines, int length) {
    const int threads = threads_of(step, 64);
    const int blocks = blocks_of(step, divide_up(lines, threads));
    const int64_t lines_per_thread = divide_up<int64_t>(lines, int64_t{threads} * blocks);
    return {.rows = blocks, .block = dim3(threads), .thread_work = 100.0 * length * lines_per_thread};
}

}  // namespace

void roll(cuda::Context& gpu, const Step& step, const ImageView& input, const ImageView& output, const Window& window) {
    const cuda::Grid rows = line_grid(step, input.info.height, input.info.width + window.radius);
    const cuda::Grid columns = line_grid(step, input.info.width, input.info.height + window.radius);
    visit_kind(input.info, [&]<class K>(K) {
        const ImageView sums = line_sums<typename Total<K>::Line>(gpu, input.info);
        gpu.launch("box_roll_rows", roll_rows<K>, rows, input, sums, window, rows.rows);
        gpu.launch("box_roll_columns", roll_columns<K>, columns, sums, output, window, columns.rows);
    });
}

void run_rolling(const Job& job) {
    iterate(job, [&](const ImageView& input, const ImageView& output, const Window& window) {
        roll(*job.gpu, job.step, input, output, window);
    });
}

}  // namespace warpshop::filters::box
