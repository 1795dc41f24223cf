#pragma once

#include "gpu/filters/box/iterate.cuh"
#include "gpu/filters/box/total.cuh"

namespace warpshop::filters::box {

/// The sums down N neighbouring columns, held in registers.
template <class K, int N>
struct ColumnSums {
    using Number = typename Total<K>::LineNumber;
    using Row = cuda::Pixels<K, N>;

    Number sums[K::planes][N] = {};

    template <int Sign>
    __device__ void add(const Row& row) {
#pragma unroll
        for (int i = 0; i < N; ++i) {
#pragma unroll
            for (int plane = 0; plane < K::planes; ++plane) add_sample<Sign>(sums[plane][i], row, i, plane);
        }
    }

    /// Adds the rows from `first` up to `end`, several loads at a time.
    template <int Batch>
    __device__ void add_rows(const ImageView& image, int x, int first, int end, Border border) {
        for (int y = first; y < end; y += Batch) {
            int ys[Batch];
#pragma unroll
            for (int i = 0; i < Batch; ++i) ys[i] = cuda::outside_index(min(y + i, end - 1), image.info.height, border);
            Row rows[Batch];
            cuda::load_columns<K, N>(image, x, ys, border, rows);
#pragma unroll
            for (int i = 0; i < Batch; ++i) {
                if (y + i < end) add<1>(rows[i]);
            }
        }
    }

    /// Gives the columns from `first` on the sums of column `source`.
    __device__ void repeat(int source, int first) {
#pragma unroll
        for (int plane = 0; plane < K::planes; ++plane) {
            Number repeated = sums[plane][0];
#pragma unroll
            for (int i = 1; i < N; ++i) repeated = i == source ? sums[plane][i] : repeated;
#pragma unroll
            for (int i = 0; i < N; ++i) sums[plane][i] = i >= first ? repeated : sums[plane][i];
        }
    }

private:
    template <int Sign>
    __device__ static void add_sample(Number& sum, const Row& row, int i, int plane) {
        const int sample = K::channels * i + plane;
        if constexpr (sizeof(typename K::Sample) == 1 && !K::has_alpha) {
            // A dot product with ±1 picks the byte, widens it and adds it in one instruction.
            asm("dp4a.u32.s32 %0, %1, %2, %0;"
                : "+r"(sum)
                : "r"(row.words[sample / 4]), "r"((Sign > 0 ? 1U : 0xFFU) << 8 * (sample % 4)));
        } else {
            Number term = row[sample];
            if (K::has_alpha && plane < 3) term *= row[K::channels * i + K::channels - 1];
            sum = Sign > 0 ? sum + term : sum - term;
        }
    }
};

/// Sums of each column over runs of rows, from which a band's first window is put together when it spans several
/// bands. Band b starts with the rows from b·height − radius − 1 on. Its first `head` rows are run 2b and the others
/// run 2b + 1, so its first window is the `count` runs from 2b on. Once accumulated, row i of `sums` totals the runs
/// up to i.
struct Runs {
    ImageView sums;
    int head = 0;
    /// 0 where bands sum their first window themselves.
    int count = 0;
};

template <class K, int N>
__global__ void sum_runs(cuda::Slice slice, ImageView input, Runs runs, Window window, int band_height) {
    const int x = (blockIdx.x * blockDim.x + threadIdx.x) * N;
    if (x >= input.info.width) return;
    const int run = slice.block_y();
    const int top = run / 2 * band_height - window.radius - 1;
    ColumnSums<K, N> columns;
    columns.template add_rows<8>(input, x, top + (run % 2 == 0 ? 0 : runs.head),
                                 top + (run % 2 == 0 ? runs.head : band_height), window.border);
#pragma unroll
    for (int i = 0; i < N; ++i) {
        typename Total<K>::Line line{};
#pragma unroll
        for (int plane = 0; plane < K::planes; ++plane) line.c[plane] = columns.sums[plane][i];
        runs.sums.row<decltype(line)>(run)[x + i] = line;
    }
}

/// A thread for each number in a row.
template <class Number>
__global__ void accumulate_runs(cuda::Slice, ImageView sums) {
    constexpr int batch = 16;
    const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (index >= sums.pitch / sizeof(Number)) return;
    Number total = 0;
    for (int first = 0; first < sums.info.height; first += batch) {
        Number runs[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i) runs[i] = sums.row<Number>(min(first + i, sums.info.height - 1))[index];
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            if (first + i < sums.info.height) sums.row<Number>(first + i)[index] = total += runs[i];
        }
    }
}

template <class K, int N>
Runs prepare_runs(cuda::Context& gpu, const ImageView& input, const Window& window, int band_height, int bands) {
    const int side = 2 * window.radius + 1;
    // Runs are accumulated one after another, which for the many bands of a narrow picture outlasts summing a window.
    if (side < 5 * band_height || bands < 4 || bands > 2 * side) return {};
    Runs runs{.sums = {}, .head = side % band_height, .count = side / band_height * 2 + 1};
    const int total = 2 * (bands - 1) + runs.count;
    runs.sums = line_sums<typename Total<K>::Line>(gpu, {round_up(input.info.width, N), total});
    constexpr int threads = 64;
    gpu.launch("box_runs", sum_runs<K, N>,
               {divide_up(input.info.width, N * threads), total, dim3(threads), 10.0 * N * band_height}, input, runs,
               window, band_height);
    using Number = typename Total<K>::LineNumber;
    gpu.launch("box_accumulate", accumulate_runs<Number>,
               {static_cast<int>(divide_up(runs.sums.pitch / sizeof(Number), threads)), 1, dim3(threads), 10.0 * total},
               runs.sums);
    return runs;
}

template <class K, int N>
__device__ void start_from_runs(ColumnSums<K, N>& columns, const Runs& runs, int band, int x, int width,
                                Border border) {
    using Line = typename Total<K>::Line;
#pragma unroll
    for (int i = 0; i < N; ++i) {
        const int column = cuda::outside_index(x + i, width, border);
        const Line before = band > 0 ? runs.sums.row<Line>(2 * band - 1)[column] : Line{};
        const Line through = runs.sums.row<Line>(2 * band + runs.count - 1)[column];
#pragma unroll
        for (int plane = 0; plane < K::planes; ++plane) columns.sums[plane][i] = through.c[plane] - before.c[plane];
    }
}

}  // namespace warpshop::filters::box
