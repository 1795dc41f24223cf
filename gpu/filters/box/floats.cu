// The box blur of a float picture. A running sum would subtract each sample again, which cannot undo a NaN and leaves
// the rounding error of a huge value in every later pixel. So here a window's sum is made of its own samples alone.
//
// Why it is fast: eight neighbouring windows share all but their ends, so a thread makes eight results from one sum.
//
//     samples    0 1 2 3 4 5 6 7 | 8 ... length - 1 | length ... length + 6
//     window 0   h h h h h h h h |      shared      |
//     window 3         h h h h h |      shared      | t t t
//     window 7                 h |      shared      | t t t t t t t
//
// A short window is summed down the columns and then along the rows in one kernel. A long one takes a pass each way,
// and its shared part is put together from sums of eight, so that its cost hardly grows with the radius.

#include <bit>

#include "gpu/filters/box/iterate.cuh"
#include "gpu/filters/common/tiling.cuh"

namespace warpshop::filters::box {
namespace {

/// The windows that a thread makes, and the samples in a group.
constexpr int run = 8;
/// The one kernel reads each row once for every eight of the window's, which beyond this is slower than two passes.
constexpr int widest_fused_radius = 16;
/// Of which two radii are margin.
constexpr int tile_columns = 256;
/// More groups than this in a window are summed by the same method, one level up.
constexpr int most_groups_down = 7;

template <int Channels>
using Floats = Pixel<float, Channels>;
/// Four columns of gray, or one of RGBA: down the columns they are summed alike.
using Quad = Floats<4>;

template <int Channels>
__device__ __forceinline__ void operator+=(Floats<Channels>& sum, const Floats<Channels>& term) {
#pragma unroll
    for (int c = 0; c < Channels; ++c) sum.c[c] += term.c[c];
}

/// Terms are scaled by a power of two, which is exact, so that no window of finite samples overflows.
struct Scaling {
    explicit Scaling(int length)
        : term(1.F / std::bit_ceil<unsigned>(length * length)), area(term * static_cast<float>(length * length)) {}

    template <class K>
    __device__ typename K::Pixel term_of(typename K::Pixel pixel) const {
        const float weight = K::has_alpha ? term * pixel.c[K::channels - 1] : term;
#pragma unroll
        for (int c = 0; c < K::Pixel::colors; ++c) pixel.c[c] *= weight;
        if constexpr (K::channels == 4) pixel.c[3] = weight;
        return pixel;
    }

    template <class K, int Channels>
    __device__ Floats<Channels> mean_of(Floats<Channels> sum) const {
        const float weight = K::has_alpha ? sum.c[Channels - 1] : area;
#pragma unroll
        for (int c = 0; c < (K::channels == 1 ? Channels : 3); ++c)
            sum.c[c] = fabsf(weight) > 0 ? sum.c[c] / weight : 0;
        if constexpr (K::channels == 4) sum.c[3] = K::has_alpha ? sum.c[3] / area : 1;
        return sum;
    }

    float term;
    float area;
};

/// Fills `sums` with each window's part of the first eight samples.
template <class Sum, class Term>
__device__ __forceinline__ void sum_heads(Sum (&sums)[run], Term term) {
#pragma unroll
    for (int i = 0; i < run; ++i) sums[i] = term(i);
#pragma unroll
    for (int i = run - 2; i >= 0; --i) sums[i] += sums[i + 1];
}

/// Completes the windows. `shared` holds the samples from the ninth up to `unsummed`.
template <class Sum, class Term>
__device__ __forceinline__ void add_rest(Sum (&sums)[run], Sum shared, int unsummed, int length, Term term) {
#pragma unroll 4
    for (int i = unsummed; i < length; ++i) shared += term(i);
#pragma unroll
    for (int i = 0; i < run; ++i) {
        if (i > 0) shared += term(length + i - 1);
        sums[i] += shared;
    }
}

/// Windows that are shorter than a run have no part in common, and are summed one by one.
template <int Length, class Sum, class Term>
__device__ __forceinline__ void sum_short_windows(Sum (&sums)[run], Term term) {
    Sum terms[run + Length - 1];
#pragma unroll
    for (int i = 0; i < run + Length - 1; ++i) terms[i] = term(i);
#pragma unroll
    for (int i = 0; i < run; ++i) {
        sums[i] = terms[i];
#pragma unroll
        for (int next = 1; next < Length; ++next) sums[i] += terms[i + next];
    }
}

template <class Sum, class Term>
__device__ __forceinline__ void sum_windows(Sum (&sums)[run], int length, Term term) {
    if (length == 3) return sum_short_windows<3>(sums, term);
    if (length == 5) return sum_short_windows<5>(sums, term);
    if (length == 7) return sum_short_windows<7>(sums, term);
    sum_heads(sums, term);
    add_rest(sums, Sum{}, run, length, term);
}

template <class K>
__global__ void __launch_bounds__(tile_columns, 3)
    both_ways(cuda::Slice slice, ImageView input, ImageView output, Window window, Scaling scaling, int tile_width) {
    using Sum = typename K::Pixel;
    // The odd pitch puts the eight rows on different banks.
    __shared__ Sum tile[run][tile_columns + 1];
    const int length = 2 * window.radius + 1;
    const int left = blockIdx.x * tile_width - window.radius;
    const int top = slice.block_y() * run - window.radius;

    Sum sums[run];
    const int source_x = border_index(left + threadIdx.x, input.info.width, window.border);
    const auto term_at = [&](int y) { return scaling.term_of<K>(input.row<Sum>(y)[source_x]); };
    if (top >= 0 && top + run + length <= input.info.height) {
        sum_windows(sums, length, [&](int i) { return term_at(top + i); });
    } else {
        sum_windows(sums, length,
                    [&](int i) { return term_at(cuda::outside_index(top + i, input.info.height, window.border)); });
    }
#pragma unroll
    for (int i = 0; i < run; ++i) tile[i][threadIdx.x] = sums[i];
    __syncthreads();

    const int row = threadIdx.x % run;
    const int column = threadIdx.x / run * run;
    if (column < tile_width) sum_windows(sums, length, [&](int i) { return tile[row][column + i]; });
    // Back through the tile, so that a warp stores neighbouring pixels.
    __syncthreads();
#pragma unroll
    for (int i = 0; i < run; ++i) tile[row][column + i] = sums[i];
    __syncthreads();

    const int x = blockIdx.x * tile_width + threadIdx.x;
    if (threadIdx.x >= tile_width || x >= output.info.width) return;
#pragma unroll
    for (int i = 0; i < run; ++i) {
        const int y = slice.block_y() * run + i;
        if (y < output.info.height) output.row<Sum>(y)[x] = scaling.mean_of<K>(tile[i][threadIdx.x]);
    }
}

/// A block stages a stretch of one row. A gap after each group keeps the threads on different banks.
template <class K>
__global__ void __launch_bounds__(512)
    along_rows(cuda::Slice slice, ImageView input, ImageView output, Window window, Scaling scaling, int stretch) {
    using Sum = typename K::Pixel;
    const auto slot = [](unsigned index) { return index + index / run; };
    Sum* line = cuda::shared_array<Sum>();
    Sum* groups = line + slot(run * blockDim.x);
    const int length = 2 * window.radius + 1;
    const int left = blockIdx.x * stretch;
    const Sum* source = input.row<Sum>(slice.block_y());

    Sum sums[run];
#pragma unroll
    for (int i = 0; i < run; ++i) {
        const int x = left - window.radius + i * blockDim.x + threadIdx.x;
        sums[i] = source[cuda::outside_index(x, input.info.width, window.border)];
    }
#pragma unroll
    for (int i = 0; i < run; ++i) line[slot(i * blockDim.x + threadIdx.x)] = scaling.term_of<K>(sums[i]);
    __syncthreads();

    Sum* own = line + slot(run * threadIdx.x);
    const auto term = [&](int i) { return own[slot(i)]; };
    sum_heads(sums, term);
    groups[threadIdx.x] = sums[0];
    __syncthreads();
    if (run * threadIdx.x < stretch) {
        Sum shared{};
#pragma unroll 4
        for (int group = 1; group < length / run; ++group) shared += groups[threadIdx.x + group];
        add_rest(sums, shared, length / run * run, length, term);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < run; ++i) own[i] = sums[i];
    __syncthreads();
    for (int i = threadIdx.x; i < min(stretch, output.info.width - left); i += blockDim.x) {
        output.row<Sum>(slice.block_y())[left + i] = line[slot(i)];
    }
}

/// Rows of Quads, from row `first` of a picture on and as far past its end as is asked.
struct Rows {
    ImageView image;
    int first;
    Border border;

    __device__ Quad at(int x, int y) const {
        return image.row<Quad>(cuda::outside_index(first + y, image.info.height, border))[x];
    }
};

constexpr dim3 column_block(cuda::warp_size, 8);

cuda::Grid column_grid(int quads, int runs) {
    return {divide_up<int>(quads, column_block.x), divide_up<int>(runs, column_block.y), column_block, 500};
}

/// Row g of `groups` is the sum of the rows from 8(g + 1) on.
__global__ void sum_groups(cuda::Slice slice, Rows rows, ImageView groups) {
    const auto [x, group] = patch_origin(slice, 1, 1);
    if (x >= groups.info.width || group >= groups.info.height) return;
    Quad sums[run];
    sum_heads(sums, [&, x = x, group = group](int i) { return rows.at(x, run * (group + 1) + i); });
    groups.row<Quad>(group)[x] = sums[0];
}

struct AsSummed {
    __device__ Quad operator()(const Quad& sum) const { return sum; }
};

template <class K>
struct AsMean {
    Scaling scaling;

    __device__ Quad operator()(const Quad& sum) const { return scaling.mean_of<K>(sum); }
};

/// The whole groups in the shared part of run g are the `count` rows of `groups` from g on.
template <class Finish>
__global__ void down_columns(cuda::Slice slice, Rows rows, int length, ImageView groups, int count, ImageView output,
                             Finish finish) {
    const int2 origin = patch_origin(slice, 1, run);
    if (origin.x >= output.info.width || origin.y >= output.info.height) return;
    const auto term = [&](int i) { return rows.at(origin.x, origin.y + i); };
    Quad sums[run];
    sum_heads(sums, term);
    Quad shared{};
    for (int group = 0; group < count; ++group) shared += groups.row<Quad>(origin.y / run + group)[origin.x];
    add_rest(sums, shared, length / run * run, length, term);
#pragma unroll
    for (int i = 0; i < run; ++i) {
        if (origin.y + i < output.info.height) output.row<Quad>(origin.y + i)[origin.x] = finish(sums[i]);
    }
}

/// Row y of `output` becomes the sum of `length` rows from y on. Takes the scratch slots from `slot` on.
template <class Finish>
void sum_down(cuda::Context& gpu, const Rows& rows, int length, const ImageView& output, Finish finish, size_t slot) {
    const int quads = output.info.width;
    const int runs = divide_up(output.info.height, run);
    int count = length / run - 1;
    ImageView groups;
    if (count > 0) {
        groups = gpu.scratch_image(slot, {quads, runs + count - 1, PixelFormat::rgba32f});
        gpu.launch("box_groups", sum_groups, column_grid(quads, groups.info.height), rows, groups);
    }
    if (count > most_groups_down) {
        const ImageView totals = gpu.scratch_image(slot + 1, {quads, runs, PixelFormat::rgba32f});
        sum_down(gpu, {groups, 0, Border::clamp}, count, totals, AsSummed{}, slot + 2);
        groups = totals;
        count = 1;
    }
    gpu.launch("box_down", down_columns<Finish>, column_grid(quads, runs), rows, length, groups, count, output, finish);
}

/// A device row is padded to whole Quads.
ImageView as_quads(ImageView image) {
    if (image.info.is_gray()) image.info.width = divide_up(image.info.width, 4);
    return image;
}

template <class K>
void blur_in_two_passes(cuda::Context& gpu, const ImageView& input, const ImageView& output, const Window& window) {
    const ImageInfo& image = input.info;
    const int length = 2 * window.radius + 1;
    const Scaling scaling(length);
    constexpr size_t bytes_a_thread = sizeof(typename K::Pixel) * (run + 2);
    // Small blocks wait less at their barriers, which pays while the window is a small part of the stretch.
    const int affordable = gpu.properties().sharedMemPerBlockOptin / bytes_a_thread / cuda::warp_size * cuda::warp_size;
    const int most_threads = std::min(length < 128 ? 128 : length < 512 ? 256 : 512, affordable);
    const int margin = round_up(length, run);
    const int stretches = divide_up(image.width, run * most_threads - margin);
    const int stretch = round_up(divide_up(image.width, stretches), run);
    const int threads = round_up((stretch + margin) / run, cuda::warp_size);

    const ImageView sums = gpu.scratch_image(pass_slot, image);
    gpu.launch("box_along", along_rows<K>,
               {divide_up(image.width, stretch), image.height, dim3(threads), 500.0 + length, threads * bytes_a_thread},
               input, sums, window, scaling, stretch);
    sum_down(gpu, {as_quads(sums), -window.radius, window.border}, length, as_quads(output), AsMean<K>{scaling},
             pass_slot + 1);
}

template <class K>
void blur_kind(cuda::Context& gpu, const ImageView& input, const ImageView& output, const Window& window) {
    if (window.radius > widest_fused_radius) return blur_in_two_passes<K>(gpu, input, output, window);
    const int tile_width = (tile_columns - 2 * window.radius) / run * run;
    const cuda::Grid grid{divide_up(input.info.width, tile_width), divide_up(input.info.height, run),
                          dim3(tile_columns), 1000};
    gpu.launch("box_both_ways", both_ways<K>, grid, input, output, window, Scaling(2 * window.radius + 1), tile_width);
}

}  // namespace

void blur_floats(cuda::Context& gpu, const ImageView& input, const ImageView& output, const Window& window) {
    if (input.info.is_gray()) return blur_kind<Kind<float, 1>>(gpu, input, output, window);
    if (input.info.has_alpha) return blur_kind<Kind<float, 4>>(gpu, input, output, window);
    blur_kind<Kind<float, 3>>(gpu, input, output, window);
}

}  // namespace warpshop::filters::box
