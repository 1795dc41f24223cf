// Why it is fast: the picture is read once and nothing in between reaches global memory. A warp takes a stretch of
// one output row. It mixes the source rows with wide loads into a line in shared memory, then mixes along that line;
// the warps of a block take neighbouring rows, so the cache serves the source rows that they share. The weights are
// worked out once for each column and row, on the device. Only a very strong shrink, whose taps outgrow the line,
// takes a plain pass for each axis.
//
//     source rows   | 0000 1111 2222 ... |   lane n loads 4 pixels of each row, and mixes them downwards
//                   | 0000 1111 2222 ... |
//     line          | 0000 1111 2222 ... |   in shared memory
//                     \___/  \___/
//     output row        0      1     ...     lane n mixes the taps of pixel n
//
// Floats wait for their loads, and integers for instructions. Integer samples are read as denormal floats; see
// Samples::tiny.

#include "gpu/cuda/exact_sum.cuh"
#include "gpu/filters/common/gather.cuh"
#include "gpu/filters/common/weighted_sum.cuh"
#include "gpu/filters/resize/weights.h"

namespace warpshop::filters::resize {
namespace {

using cuda::warp_size;

/// The output rows of a block.
constexpr int warps = 8;
/// Two loads a lane. Eight lines of four planes then take 33 KB.
constexpr int line_length = 256;
/// With more, a line would serve only a few outputs.
constexpr int most_fused_taps = 160;

struct Nearest {
    ImageInfo from;
    ImageInfo to;
    Stretch columns;
    Stretch rows;

    __device__ int source_x(int x) const {
        return nearest_index(columns.first + x, from.width, to.width) - columns.input_origin;
    }
    __device__ int source_y(int y) const {
        return nearest_index(rows.first + y, from.height, to.height) - rows.input_origin;
    }
};

/// An Axis worked out. The weights go tap by tap, so that neighbouring outputs read neighbouring floats.
struct Table {
    int size;
    int taps;
    int* first;
    float* weights;

    __device__ float& weight(int index, int tap) const { return weights[static_cast<size_t>(tap) * size + index]; }
};

/// `lanes` threads share the taps of each output.
__global__ void tabulate(cuda::Slice slice, Axis across, Stretch made_columns, Table columns, Axis down,
                         Stretch made_rows, Table rows) {
    constexpr int lanes = 16;
    const Axis axis = slice.block_y() == 0 ? across : down;
    const Table table = slice.block_y() == 0 ? columns : rows;
    const Stretch made = slice.block_y() == 0 ? made_columns : made_rows;
    const int index = blockIdx.x * blockDim.y + threadIdx.y;
    const int taps = index < table.size ? table.taps : 0;
    double total = 0;
    for (int tap = threadIdx.x; tap < taps; tap += lanes)
        total += table.weight(index, tap) = axis.raw_weight(made.first + index, tap);
    for (int distance = 1; distance < lanes; distance *= 2) total += __shfl_xor_sync(cuda::all_lanes, total, distance);
    for (int tap = threadIdx.x; tap < taps; tap += lanes) table.weight(index, tap) /= total;
    if (threadIdx.x == 0 && taps > 0) table.first[index] = axis.first(made.first + index) - made.input_origin;
}

/// An unused tap lies outside the filter, but zero times a NaN there would still be NaN.
template <class K>
__device__ __forceinline__ bool is_skipped(float weight) {
    return std::is_same_v<typename K::Sample, float> && weight == 0;
}

/// The gaps keep lanes that are two or four pixels apart on different banks.
__device__ __forceinline__ int line_slot(int index) { return index + (index >> 5); }

/// A lane mixes so many vectors of four pixels at a time.
template <class K, int Vectors = 1>
__global__ void __launch_bounds__(warps* warp_size)
    fused(cuda::Slice slice, ImageView input, ImageView output, Table columns, Table rows, int stretch, int input_top) {
    constexpr int vector = 4;
    constexpr int group = Vectors * vector;
    // A lane takes four float colours one by one, a warp apart, so that each load is coalesced.
    constexpr int piece = sizeof(typename K::Pixel) == 16 ? 1 : vector;
    constexpr int piece_step = piece * warp_size;
    __shared__ float lines[warps][K::planes][line_length + line_length / warp_size];
    auto& line = lines[threadIdx.y];
    const int y = slice.block_y() * warps + threadIdx.y;
    if (y >= output.info.height) return;
    const int left = blockIdx.x * stretch;
    const int right = min(left + stretch, output.info.width);
    const int source_left = columns.first[left] & -vector;
    const int length = columns.first[right - 1] + columns.taps - source_left;
    const int source_top = rows.first[y];
    // Float colours soon leave the cache, so each warp starts at the tap that has all warps read a row at the same
    // time. Gray floats keep that order, so that a plane alone gives the bytes that it has among colours.
    constexpr bool takes_turns = std::is_same_v<typename K::Sample, float>;
    const int first_tap = takes_turns ? rows.taps - 1 - (input_top + source_top) % rows.taps : 0;

    for (int index = piece * threadIdx.x; index < length; index += group * warp_size) {
        WeightedSum<K> sums[group];
        const std::byte* const corner = input.row(source_top) + sizeof(typename K::Pixel) * (source_left + index);
        const std::byte* address = corner + first_tap * input.pitch;
        const float* weight = &rows.weight(y, first_tap);
#pragma unroll 4
        for (int tap = 0; tap < rows.taps; ++tap, address += input.pitch, weight += rows.size) {
            if (takes_turns && first_tap + tap == rows.taps) {
                address = corner;
                weight = rows.weights + y;
            }
            cuda::Pixels<K, piece> pieces[group / piece];
#pragma unroll
            for (int i = 0; i < group / piece; ++i) {
                if (i == 0 || index + i * piece_step < length)
                    pieces[i] = pieces[i].load(address + sizeof(typename K::Pixel) * i * piece_step);
            }
            if (is_skipped<K>(*weight)) continue;
#pragma unroll
            for (int i = 0; i < group; ++i) sums[i].add_pixel(pieces[i / piece], i % piece, *weight * weight_gain<K>);
        }
#pragma unroll
        for (int i = 0; i < group; ++i) {
            const int slot = line_slot(index + i / piece * piece_step) + i % piece;
#pragma unroll
            for (int plane = 0; plane < K::planes; ++plane) line[plane][slot] = sums[i].planes[plane];
        }
    }
    __syncwarp();

    for (int x = left + threadIdx.x; x < right; x += warp_size) {
        const int first = columns.first[x] - source_left;
        const float* weight = columns.weights + x;
        WeightedSum<K> sum;
#pragma unroll 4
        for (int tap = 0; tap < columns.taps; ++tap, weight += columns.size) {
            if (is_skipped<K>(*weight)) continue;
            const int slot = line_slot(first + tap);
#pragma unroll
            for (int plane = 0; plane < K::planes; ++plane) sum.planes[plane] += line[plane][slot] * *weight;
        }
        cuda::Pixels<K> pixel;
        sum.write(pixel, 0);
        cuda::store_pixels<K>(output, x, y, pixel);
    }
}

/// The first pass writes a WeightedSum for each pixel, and the second reads them.
template <class K, bool First>
__global__ void one_axis(cuda::Slice slice, ImageView input, ImageView output, Table table, bool vertical) {
    using Floats = Pixel<float, K::channels>;
    const auto [x, y] = patch_origin(slice, 1, 1);
    if (x >= output.info.width || y >= output.info.height) return;
    const int index = vertical ? y : x;
    const int first = table.first[index];

    // Thousands of taps would wear out a float's precision.
    cuda::ExactSum totals[K::planes];
    for (int tap = 0; tap < table.taps; ++tap) {
        const float weight = table.weight(index, tap);
        if (is_skipped<K>(weight)) continue;
        const int source_x = vertical ? x : first + tap;
        const int source_y = vertical ? first + tap : y;
        WeightedSum<K> term;
        if constexpr (First) {
            term.add_pixel(cuda::load_pixels<K>(input, source_x, source_y), 0, weight_gain<K>);
        } else {
            memcpy(term.planes, input.row<Floats>(source_y)[source_x].c, sizeof term.planes);
        }
#pragma unroll
        for (int plane = 0; plane < K::planes; ++plane) totals[plane].add_product(term.planes[plane], weight);
    }
    WeightedSum<K> sum;
#pragma unroll
    for (int plane = 0; plane < K::planes; ++plane) sum.planes[plane] = totals[plane].over(1);
    if constexpr (First) {
        memcpy(output.row<Floats>(y)[x].c, sum.planes, sizeof sum.planes);
    } else {
        cuda::Pixels<K> pixel;
        sum.write(pixel, 0);
        cuda::store_pixels<K>(output, x, y, pixel);
    }
}

Table reserve_table(cuda::Context& gpu, size_t slot, const Axis& axis, int size) {
    auto* first = reinterpret_cast<int*>(gpu.scratch(slot, sizeof(float) * size * (axis.taps + size_t{1})));
    return {size, axis.taps, first, reinterpret_cast<float*>(first + size)};
}

template <class K>
void run_axes_apart(const Job& job, const Table& columns, const Table& rows, bool rows_first) {
    const ImageInfo& from = job.input.info;
    const ImageInfo& to = job.output.info;
    const ImageView between =
        job.gpu->scratch_image(2, {rows_first ? from.width : to.width, rows_first ? to.height : from.height,
                                   from.is_gray() ? PixelFormat::gray32f : PixelFormat::rgba32f});
    const auto pass = [&](auto kernel, const ImageView& input, const ImageView& output, bool vertical) {
        const Table& table = vertical ? rows : columns;
        cuda::Grid grid = patch_grid(output.info, 1, 1);
        grid.thread_work = 300.0 * table.taps;
        job.gpu->launch(vertical ? "resize_down" : "resize_across", kernel, grid, input, output, table, vertical);
    };
    pass(one_axis<K, true>, job.input, between, rows_first);
    pass(one_axis<K, false>, between, job.output, !rows_first);
}

bool only_copies(const Job& job) {
    return job.step.choice<Kernel>("filter") == Kernel::nearest ||
           job.whole_input() == output_info(job.step, job.whole_input());
}

struct Axes {
    Axis across;
    Axis down;

    int most_taps() const { return std::max(across.taps, down.taps); }
};

Axes axes_of(const Job& job) {
    const ImageInfo from = job.whole_input();
    const ImageInfo to = output_info(job.step, from);
    const auto kernel = job.step.choice<Kernel>("filter");
    return {{kernel, from.width, to.width}, {kernel, from.height, to.height}};
}

template <class K>
void resample(const Job& job, const Axes& axes) {
    const auto& [across, down] = axes;
    const ImageInfo& made = job.output.info;
    const Table columns = reserve_table(*job.gpu, 0, across, made.width);
    const Table rows = reserve_table(*job.gpu, 1, down, made.height);
    job.gpu->launch("resize_weights", tabulate,
                    {divide_up(std::max(made.width, made.height), 16), 2, dim3(16, 16), 20.0 * axes.most_taps()},
                    across, columns_of(job), columns, down, rows_of(job), rows);
    if (axes.most_taps() > most_fused_taps) return run_axes_apart<K>(job, columns, rows, across.scale <= down.scale);

    // A line also holds the last output's taps, and up to 4 pixels for alignment and rounding.
    const double fitting = 1 + (line_length - across.taps - 4) / across.scale;
    int stretch = static_cast<int>(std::min<double>(fitting, line_length));
    if (stretch > warp_size) stretch -= stretch % 8;
    const cuda::Grid grid{divide_up(made.width, stretch), divide_up(made.height, warps), dim3(warp_size, warps),
                          80.0 * (across.taps + down.taps)};
    // Gray floats have too few loads under way for the many taps of a strong shrink.
    constexpr int most_vectors = std::is_same_v<K, Kind<float, 1>> ? 2 : 1;
    job.gpu->launch("resize_fused", down.scale >= 3 ? fused<K, most_vectors> : fused<K>, grid, job.input, job.output,
                    columns, rows, stretch, job.input_place().top);
}

}  // namespace

void run_tuned(const Job& job) {
    const ImageInfo from = job.whole_input();
    if (only_copies(job))
        return gather(*job.gpu, "resize_nearest", job.input, job.output,
                      Nearest{from, output_info(job.step, from), columns_of(job), rows_of(job)});
    visit_kind(from, [&]<class K>(K) { resample<K>(job, axes_of(job)); });
}

bool run_packed(const Job& job) {
    if (only_copies(job)) return false;
    visit_depth(job.input.info.depth(), [&]<class T>(T) { resample<Packed<T>>(job, axes_of(job)); });
    return true;
}

}  // namespace warpshop::filters::resize
