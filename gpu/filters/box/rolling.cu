// The window slides: each step adds the pixel that enters and subtracts the one that leaves, whatever the radius.
// But there is only a thread for each line, and in the row pass neighbouring threads read a whole row apart.

#include "gpu/filters/box/box.h"
#include "gpu/filters/box/iterate.cuh"
#include "gpu/filters/box/total.cuh"
#include "gpu/filters/common/launch_shape.cuh"

namespace warpshop::filters::box {
namespace {

/// Calls `emit(i, sum)` with the sum of the terms from i - radius to i + radius, for each i below `count`.
template <class K, class Sum, class Term, class Emit>
__device__ void roll_line(int count, int radius, Term term, Emit emit) {
    Sum sum{};
    for (int i = -radius; i < radius; ++i) Total<K>::add(sum, term(i));
    for (int i = 0; i < count; ++i) {
        const auto entering = term(i + radius);
        const auto leaving = term(i - radius);
        Total<K>::add(sum, entering);
        emit(i, sum);
        Total<K>::subtract(sum, leaving);
    }
}

/// The same for floats, where subtracting cannot undo a NaN or a huge value. The line is cut into blocks of the
/// window's length, so each window is the end of one block, which is parked in `place(i)`, and the start of the next.
template <class K, class Sum, class Term, class Place, class Emit>
__device__ void roll_blocks(int count, int radius, Term term, Place place, Emit emit) {
    const int length = 2 * radius + 1;
    // A part of the mean, unlike one of the sum, always fits a float.
    const double area = 1.0 * length * length;
    for (int first = 0; first < count; first += length) {
        Sum sum{};
        for (int i = first + length - 1; i >= first; --i) {
            Total<K>::add(sum, term(i - radius));
            for (int c = 0; c < K::planes && i < count; ++c) place(i).c[c] = sum.c[c] / area;
        }
        sum = {};
        for (int i = first; i < min(first + length, count); ++i) {
            Sum window = sum;
            for (int c = 0; c < K::planes; ++c) window.c[c] += place(i).c[c] * area;
            emit(i, window);
            Total<K>::add(sum, term(i + radius + 1));
        }
    }
}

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
        const auto place = [&](int x) -> Line& { return sums.row<Line>(y)[x]; };
        const auto emit = [&](int x, const Line& sum) { place(x) = sum; };
        if constexpr (Total<K>::is_float) {
            roll_blocks<K, Line>(width, window.radius, term, place, emit);
        } else {
            roll_line<K, Line>(width, window.radius, term, emit);
        }
    }
}

template <class K>
__global__ void __launch_bounds__(most_threads)
    roll_columns(cuda::Slice slice, ImageView sums, ImageView output, Window window, int blocks) {
    using Line = typename Total<K>::Line;
    using Square = typename Total<K>::Square;
    using Pixel = typename K::Pixel;
    const int height = output.info.height;
    for (int64_t x = int64_t{slice.block_y()} * blockDim.x + threadIdx.x; x < output.info.width;
         x += int64_t{blocks} * blockDim.x) {
        const auto term = [&](int y) { return sums.row<Line>(border_index(y, height, window.border))[x]; };
        const auto place = [&](int y) -> Pixel& { return output.row<Pixel>(y)[x]; };
        const auto emit = [&](int y, const Square& sum) { place(y) = Total<K>::mean(sum, window.radius); };
        if constexpr (Total<K>::is_float) {
            roll_blocks<K, Square>(height, window.radius, term, place, emit);
        } else {
            roll_line<K, Square>(height, window.radius, term, emit);
        }
    }
}

cuda::Grid line_grid(const Step& step, int lines, int length) {
    const int threads = threads_of(step, 64);
    const int blocks = blocks_of(step, divide_up(lines, threads));
    const int64_t lines_per_thread = divide_up<int64_t>(lines, int64_t{threads} * blocks);
    return {1, blocks, dim3(threads), 100.0 * length * lines_per_thread};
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
