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
/// run 2b + 1, so its first window is the `count` runs from 2b on.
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

template <class K, int N>
Runs prepare_runs(cuda::Context& gpu, const ImageView& input, const Window& window, int band_height, int bands) {
    const int side = 2 * window.radius + 1;
    if (side < 2 * band_height || bands < 4) return {};
    Runs runs{.sums = {}, .head = side % band_height, .count = side / band_height * 2 + 1};
    const int total = 2 * (bands - 1) + runs.count;
    runs.sums = line_sums<typename Total<K>::Line>(gpu, {round_up(input.info.width, N), total});
    constexpr int threads = 64;
    gpu.launch("box_runs", sum_runs<K, N>,
               {divide_up(input.info.width, N * threads), total, dim3(threads), 0, 10.0 * N * band_height}, input, runs,
               window, band_height);
    return runs;
}

template <class K, int N>
__device__ void add_runs(ColumnSums<K, N>& columns, const Runs& runs, int band, int x, int width, Border border) {
    int xs[N];
#pragma unroll
    for (int i = 0; i < N; ++i) xs[i] = cuda::outside_index(x + i, width, border);
    for (int run = 2 * band; run < 2 * band + runs.count; ++run) {
#pragma unroll
        for (int i = 0; i < N; ++i) {
            const auto line = runs.sums.row<typename Total<K>::Line>(run)[xs[i]];
#pragma unroll
            for (int plane = 0; plane < K::planes; ++plane) columns.sums[plane][i] += line.c[plane];
        }
    }
}

}  // namespace warpshop::filters::box
