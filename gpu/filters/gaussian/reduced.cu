// A wide blur of an 8-bit picture: it is reduced to cells of 4 by 4 pixels, blurred there in floats, and enlarged.
// What is lost is the sharp end of the bell at three sigma: at most 1.6 / sigma levels at an edge, and 8 / sigma in any
// picture.
//
// Why it is fast: the picture is read once and written once, and all else has a sixteenth of its pixels.
// Memory bounds the reducing and the enlarging, which take about a third of the time each.
//
//     0000 1111 2222 3333 ...    reduce: lane n loads 4 pixels of each of 24 rows and mixes them downwards,
//        \  |  / \  |  /         then adds its neighbours' shares, for 4 cells one below another
//           1       2            enlarge: a thread makes 4 by 8 pixels from 3 by 4 cells

#include "gpu/filters/common/tiling.cuh"
#include "gpu/filters/gaussian/cells.cuh"
#include "gpu/filters/gaussian/gaussian.h"

namespace warpshop::filters::gaussian {
namespace {

constexpr int reduced_rows = 4;
constexpr int reducing_warps = 4;
constexpr int enlarged_rows = 2;

template <class K>
__global__ void __launch_bounds__(reducing_warps* cuda::warp_size)
    reduce(cuda::Slice slice, ImageView input, ImageView cells) {
    constexpr int loaded_rows = 2 * cell_side;
    const int x = blockIdx.x * cells_a_warp + threadIdx.x - 1;
    const int top = (slice.block_y() * reducing_warps + threadIdx.y) * reduced_rows;
    if (top >= cells.info.height) return;
    const bool has_cell = threadIdx.x > 0 && threadIdx.x <= cells_a_warp && x < cells.info.width;

    WeightedSum<K> columns[reduced_rows][cell_side];
#pragma unroll
    for (int first = 0; first < (reduced_rows + 2) * cell_side; first += loaded_rows) {
        int ys[loaded_rows];
#pragma unroll
        for (int i = 0; i < loaded_rows; ++i)
            ys[i] = max(0, min((top - rim - 1) * cell_side + first + i, input.info.height - 1));
        cuda::Pixels<K, cell_side> pixels[loaded_rows];
        cuda::load_columns<K, cell_side>(input, (x - rim) * cell_side, ys, Border::clamp, pixels);
#pragma unroll
        for (int i = 0; i < loaded_rows; ++i) {
            const int own = (first + i) / cell_side - 1;
#pragma unroll
            for (int column = 0; column < cell_side; ++column) {
                const auto pixel = WeightedSum<K>::unpack(pixels[i], column);
#pragma unroll
                for (int row = 0; row < reduced_rows; ++row) {
                    if (row >= own - 1 && row <= own + 1)
                        columns[row][column].add(pixel, spline<cell_side>(i % cell_side, row - own) * weight_gain<K>);
                }
            }
        }
#pragma unroll
        for (int row = 0; row < reduced_rows; ++row) {
            if ((row + 2) * cell_side / loaded_rows != first / loaded_rows) continue;
            const Cell<K> cell = cell_in_row<K, cell_side>([&](int i) { return columns[row][i]; }, 1.F / cell_side);
            if (has_cell && top + row < cells.info.height) cells.row<Cell<K>>(top + row)[x] = cell;
        }
    }
}

template <class K>
__global__ void __launch_bounds__(128)
    enlarge(cuda::Slice slice, ImageView cells, ImageView input, ImageView output, Sharpening sharpening) {
    constexpr int rows = enlarged_rows * cell_side;
    const auto [left, top] = patch_origin(slice, cell_side, rows);
    if (left >= output.info.width || top >= output.info.height) return;
    cuda::Pixels<K, cell_side> pixels[rows];
    if (sharpening.on) {
#pragma unroll
        for (int y = 0; y < rows; ++y)
            pixels[y] = cuda::load_pixels<K, cell_side>(input, left, min(top + y, input.info.height - 1));
    }

    WeightedSum<K> widened[enlarged_rows + 2][cell_side];
#pragma unroll
    for (int row = 0; row < enlarged_rows + 2; ++row) {
        const int y = min(top / cell_side + rim - 1 + row, cells.info.height - 1);
#pragma unroll
        for (int away = -1; away <= 1; ++away) {
            const WeightedSum<K> cell = sum_of<K>(cells.row<Cell<K>>(y)[left / cell_side + rim + away]);
#pragma unroll
            for (int x = 0; x < cell_side; ++x) widened[row][x].add(cell, spline<cell_side>(x, away));
        }
    }
#pragma unroll
    for (int y = 0; y < rows; ++y) {
        WeightedSum<K> blurred[cell_side];
#pragma unroll
        for (int i = 0; i < 3 * cell_side; ++i)
            blurred[i / 3].add(widened[y / cell_side + i % 3][i / 3], spline<cell_side>(y % cell_side, i % 3 - 1));
        sharpening.finish(blurred, pixels[y]);
        if (top + y < output.info.height) cuda::store_pixels<K>(output, left, top + y, pixels[y]);
    }
}

}  // namespace

bool blur_reduced(const Job& job, const Sharpening& sharpening) {
    const ImageInfo& image = job.input.info;
    const double sigma = job.step.number("sigma");
    // Sharpening multiplies the error: by its amount, and without bound where little around a pixel is opaque.
    if (image.depth() != Depth::u8 || sigma <= widest_at_full_size * std::max(sharpening.amount, 1.F)) return false;
    if (image.has_alpha && sharpening.on) return false;

    const ImageInfo small = with_size(with_depth(image, Depth::f32), cells_along(image.width, cell_side),
                                      cells_along(image.height, cell_side));
    Job of_cells{job.gpu->scratch_image(1, small), job.gpu->scratch_image(2, small), job.step, job.gpu};
    of_cells.left = job.left / cell_side;
    of_cells.top = job.top / cell_side;
    visit_kind(image, [&]<class K>(K) {
        if constexpr (sizeof(typename K::Sample) == 1) {
            job.gpu->launch(
                "gaussian_reduce", reduce<K>,
                {divide_up(small.width, cells_a_warp), divide_up(small.height, reducing_warps * reduced_rows),
                 dim3(cuda::warp_size, reducing_warps), 2000},
                job.input, of_cells.input);
            blur_at_full_size(of_cells, bell_of_cells(sigma, cell_side), {});
            job.gpu->launch("gaussian_enlarge", enlarge<K>,
                            patch_grid(image, cell_side, enlarged_rows * cell_side, cuda::warp_size, 128),
                            of_cells.output, job.input, job.output, sharpening);
        }
    });
    return true;
}

}  // namespace warpshop::filters::gaussian
