// A wide blur that is exact enough for 16 bits, from cells of 8 or 16 pixels. It is the combination technique of sparse
// grids: the picture is reduced across, down, and both ways. Each of the three is blurred and enlarged again, and
//
//     result = narrow + flat - small
//
// Cells lose a little of the bell; see lost_weight. But each axis has its full size in one of the first two pictures,
// so only the product of the two axes' losses remains.
//
// Why it is fast: the picture is read once and written once, and the rest has a quarter or an eighth of its pixels.
// Memory bounds the reducing and the enlarging of 16 bits, at about 80% of its peak, and 8 bits also wait for
// instructions. The blurs between take a third to a half of the time, with both about 60% busy.

#include "gpu/filters/common/tiling.cuh"
#include "gpu/filters/gaussian/cells.cuh"
#include "gpu/filters/gaussian/gaussian.h"

namespace warpshop::filters::gaussian {
namespace {

using cuda::warp_size;

/// Of a level. The rest is for the rounding of floats.
constexpr double allowed_error = 0.7;
/// The corner of a cut-out has a quarter of its own alpha when blurred, and is to be out of doubt.
constexpr double largest_doubt = 0.24;
constexpr int enlarging_threads = 128;

template <class K>
constexpr int enlarged_columns = sizeof(typename K::Pixel) == 8 && K::has_alpha ? 2 : 4;

/// A bound on the sum of the weights' errors along one axis, for a sigma of 1.5 cells or more. The first term is for
/// the bell's sharp end, and the second for aliasing. Both were fitted to the true sums.
double lost_weight(double sigma_in_cells) { return 0.0063 / sigma_in_cells + 0.0112 / std::pow(sigma_in_cells, 3); }

struct Reductions {
    ImageView narrow;
    ImageView flat;
    ImageView small;
};

template <class K, int Side, class PixelAt>
__device__ __forceinline__ void reduce_row(const PixelAt& pixel_at, float gain, const ImageView& cells, int y) {
    const int x = blockIdx.x * cells_a_warp + threadIdx.x - 1;
    const Cell<K> cell = cell_in_row<K, Side>(pixel_at, gain);
    if (threadIdx.x > 0 && threadIdx.x <= cells_a_warp && x < cells.info.width) cells.row<Cell<K>>(y)[x] = cell;
}

/// A block walks down a strip, a row of cells at a time. Each thread takes a column of that, and then each warp a row,
/// which the cache still holds. One warp reduces the columns' sums once more.
template <class K, int Side>
__global__ void __launch_bounds__(Side* warp_size)
    reduce(cuda::Slice slice, ImageView input, Reductions made, int band, Doubt doubt) {
    // Rows take turns on the two halves, so one barrier serves each. The gaps keep cells on different banks.
    __shared__ float flat_rows[2][K::planes][warp_size][Side + 1];
    const int thread = threadIdx.y * warp_size + threadIdx.x;
    const int left = (blockIdx.x * cells_a_warp - 1 - rim) * Side;
    const int x = max(0, min(left + thread, input.info.width - 1));
    const bool has_column = thread >= Side && thread < (cells_a_warp + 1) * Side && x == left + thread;
    const int top = slice.block_y() * band;
    const int bottom = min(top + band, made.flat.info.height);
    if (doubt.is_raised != nullptr && has_column && x == 0 && top == 0) *doubt.is_raised = 0;

    // Of the cells above the row, in it, and below it.
    WeightedSum<K> sums[3];
    for (int row = top - 1; row <= bottom; ++row) {
        const int first = (row - rim) * Side;
        cuda::Pixels<K> column[Side];
#pragma unroll
        for (int i = 0; i < Side; ++i)
            column[i] = cuda::load_pixels<K>(input, x, max(0, min(first + i, input.info.height - 1)));
#pragma unroll
        for (int i = 0; i < 3 * Side; ++i) {
            sums[i % 3].add(WeightedSum<K>::unpack(column[i / 3], 0),
                            spline<Side>(i / 3, i % 3 - 1) * weight_gain<K> / Side);
        }
        if (const int y = first + threadIdx.y; row >= top && row < bottom && y >= 0 && y < input.info.height) {
            cuda::Pixels<K, Side> pixels[1];
            cuda::load_columns<K, Side>(input, left + threadIdx.x * Side, {y}, Border::clamp, pixels);
            reduce_row<K, Side>([&](int i) { return WeightedSum<K>::unpack(pixels[0], i); }, weight_gain<K>,
                                made.narrow, y);
        }
        const WeightedSum<K> whole = sums[0];
        sums[0] = sums[1];
        sums[1] = sums[2];
        sums[2] = {};
        if (row <= top) continue;

        if (has_column) made.flat.row<Cell<K>>(row - 1)[x] = cell_of(whole);
        auto& flat_row = flat_rows[row % 2];
#pragma unroll
        for (int c = 0; c < K::planes; ++c) flat_row[c][thread / Side][thread % Side] = whole.planes[c];
        __syncthreads();
        const auto flat_at = [&](int i) {
            WeightedSum<K> sum;
#pragma unroll
            for (int c = 0; c < K::planes; ++c) sum.planes[c] = flat_row[c][threadIdx.x][i];
            return sum;
        };
        if (threadIdx.y == row % Side) reduce_row<K, Side>(flat_at, 1, made.small, row - 1);
    }
}

/// A thread makes a few columns of one row of cells.
template <class K, int Side>
__global__ void __launch_bounds__(enlarging_threads) enlarge(cuda::Slice slice, Reductions blurred, ImageView input,
                                                             ImageView output, Sharpening sharpening, Doubt doubt) {
    constexpr int columns = enlarged_columns<K>;
    constexpr int rows = 2;
    const auto [left, top] = patch_origin(slice, columns, Side);
    if (left >= output.info.width || top >= output.info.height) return;
#pragma unroll
    for (int row = 0; row < Side; ++row) {
        const int y = min(top + row, output.info.height - 1);
        prefetch(blurred.narrow.row<Cell<K>>(y) + left / Side + rim);
        if (sharpening.on) prefetch(input.row<typename K::Pixel>(y) + left);
    }
    const auto load_cells = [&](const ImageView& cells, int y, WeightedSum<K>(&three)[3]) {
#pragma unroll
        for (int i = 0; i < 3; ++i) three[i] = sum_of<K>(cells.row<Cell<K>>(y)[left / Side + rim - 1 + i]);
    };
    const auto add_cells = [&](WeightedSum<K>& sum, const WeightedSum<K>(&three)[3], int column, float sign) {
#pragma unroll
        for (int i = 0; i < 3; ++i) sum.add(three[i], sign * spline<Side>(left % Side + column, i - 1));
    };

    // What the flat picture has beyond the small one.
    WeightedSum<K> details[3][columns];
#pragma unroll
    for (int row = 0; row < 3; ++row) {
        const int y = top / Side + rim - 1 + row;
        WeightedSum<K> small[3];
        load_cells(blurred.small, y, small);
#pragma unroll
        for (int column = 0; column < columns; ++column) {
            details[row][column] = sum_of<K>(blurred.flat.row<Cell<K>>(y)[min(left + column, output.info.width - 1)]);
            add_cells(details[row][column], small, column, -1);
        }
    }

    const auto raise_doubt = [&](const cuda::Pixels<K, columns>& originals, const WeightedSum<K>(&sums)[columns]) {
        if constexpr (K::has_alpha) {
            // Half a level more, so that it is raised wherever the exact blur finds a pixel in doubt.
            const auto covers = [&](float own, float mean) { return doubt.covers(own + 0.5F, mean); };
            float least = sums[0].planes[3];
#pragma unroll
            for (int i = 1; i < columns; ++i) least = fminf(least, sums[i].planes[3]);
            if (doubt.is_raised == nullptr || !covers(full_scale<typename K::Sample>, least / weight_gain<K>))
                return true;
#pragma unroll
            for (int i = 0; i < columns; ++i) {
                const float own = originals.level(4 * i + 3);
                if (own > 0 && covers(own, sums[i].alpha()) && left + i < output.info.width) *doubt.is_raised = 1;
            }
        }
        return true;
    };
#pragma unroll 1
    for (int done = 0; done < Side; done += rows) {
        WeightedSum<K> narrow[rows][3];
#pragma unroll
        for (int row = 0; row < rows; ++row)
            load_cells(blurred.narrow, min(top + done + row, output.info.height - 1), narrow[row]);
        const auto sum_at = [&](int row, int column) {
            WeightedSum<K> sum;
#pragma unroll
            for (int i = 0; i < 3; ++i) sum.add(details[i][column], spline<Side>(done + row, i - 1));
            add_cells(sum, narrow[row], column, 1);
            return sum;
        };
        store_patch<K, rows, columns>(sum_at, input, output, left, top + done, sharpening, raise_doubt);
    }
}

template <class K, int Side>
void launch_reduce(const Job& job, const Reductions& made, const Doubt& doubt) {
    const auto [columns, rows] = std::pair(made.small.info.width, made.small.info.height);
    const int strips = divide_up(columns, cells_a_warp);
    // One wave of tall bands, as each reads two rows of cells more than it makes.
    const int bands = std::max(1, job.gpu->resident_blocks(reduce<K, Side>, Side * warp_size, 0) / strips);
    const int band = std::clamp(divide_up(rows, bands), 2, 64);
    job.gpu->launch("gaussian_reduce", reduce<K, Side>,
                    {strips, divide_up(rows, band), dim3(warp_size, Side), 60.0 * Side * band}, job.input, made, band,
                    doubt);
}

template <class K, int Side>
void combine(const Job& job, const Bell& bell, const Sharpening& sharpening, const Doubt& doubt) {
    cuda::Context& gpu = *job.gpu;
    const ImageInfo& image = job.input.info;
    const auto floats = [&](size_t slot, int width, int height) {
        return gpu.scratch_image(slot, with_size(with_depth(image, Depth::f32), width, height));
    };
    const int columns = cells_along(image.width, Side);
    const int rows = cells_along(image.height, Side);
    const Reductions made{floats(1, columns, image.height), floats(2, image.width, rows), floats(3, columns, rows)};
    const Reductions blurred{made.narrow, made.flat, floats(4, columns, rows)};
    launch_reduce<K, Side>(job, made, doubt);

    const auto job_of = [&](const ImageView& input, const ImageView& output, int across, int down) {
        Job part{input, output, job.step, &gpu};
        part.left = job.left / across;
        part.top = job.top / down;
        return part;
    };
    const Bell coarse = bell_of_cells(bell.sigma, Side);
    blur_at_full_size(job_of(made.small, blurred.small, Side, Side), coarse, {});
    blur_in_chunks(job_of(made.narrow, blurred.narrow, Side, 1), bell, coarse, {});
    blur_in_chunks(job_of(made.flat, blurred.flat, 1, Side), coarse, bell, {});
    gpu.launch("gaussian_enlarge", enlarge<K, Side>,
               patch_grid(image, enlarged_columns<K>, Side, enlarging_threads, enlarging_threads), blurred, job.input,
               job.output, sharpening, doubt);
    if (doubt.is_raised != nullptr) blur_in_chunks(job, bell, bell, sharpening, doubt);
}

}  // namespace

bool blur_combined(const Job& job, const Bell& bell, const Sharpening& sharpening) {
    const ImageInfo& image = job.input.info;
    const bool has_doubt = image.has_alpha && sharpening.on;
    // As a multiple of the allowed one, if all weights were off the same way. They sum to 0, so only half of them can
    // be, unless alpha hides the others.
    const auto error_with = [&](int side) {
        return std::pow(lost_weight(bell.sigma / side), 2) * image.full_scale() * std::max(sharpening.amount, 1.F) /
               allowed_error;
    };
    int side = image.depth() == Depth::f32 ? 0 : longest_cell(bell.sigma);
    while (side >= 8 && error_with(side) > (has_doubt ? largest_doubt : 2)) side /= 2;
    if (side < 8) return false;

    Doubt doubt;
    if (has_doubt)
        doubt = {reinterpret_cast<int*>(job.gpu->scratch(5, sizeof(int))), static_cast<float>(error_with(side))};
    visit_kind(image, [&]<class K>(K) {
        if constexpr (std::is_integral_v<typename K::Sample>)
            (side == 8 ? combine<K, 8> : combine<K, 16>)(job, bell, sharpening, doubt);
    });
    return true;
}

}  // namespace warpshop::filters::gaussian
