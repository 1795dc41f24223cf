// Why it is fast: one pass, and no sum ever goes to global memory. A block walks down a strip of the picture with the
// running sum of each column in registers. Prefix sums along the row then make each window one subtraction, so the
// work for a pixel does not depend on the radius. The next rows are loaded while the block works on the current ones,
// several rows share each barrier, and the grid is one wave of tall bands, which pays for the first window rarely.
// A wave ends with its slowest block, so those at an edge use the same wide loads as the others.
// Only integers can be subtracted exactly, so floats go to floats.cu.
// No one unit bounds it: on 8-bit RGB, memory, shared memory and instructions are each about 60% busy.
//
//     margin |  strip                 | margin
//      0000    1111 2222 3333 4444      5555     the row that leaves: thread n subtracts its columns
//        :                                :
//      0000    1111 2222 3333 4444      5555     the row that enters: it adds them
//              [-- window --]                    prefix sum at its right end, less that before its left end

#include <numeric>

#include "gpu/filters/box/box.h"
#include "gpu/filters/box/column_sums.cuh"
#include "gpu/filters/box/mean.cuh"
#include "gpu/filters/common/gather.cuh"

namespace warpshop::filters::box {
namespace {

using cuda::all_lanes;
using cuda::warp_size;

/// Up to here the sums of 16-bit samples, and of 8-bit samples times alpha, stay below 2^31.
constexpr int small_radius = 89;
/// A shorter band would spend most of its time on its first window.
constexpr int shortest_band = 16;

/// Small radii trade block size for registers; a large one needs the widest strip that a block can hold.
template <class K, bool Large, bool Surrounded = false>
struct Shape {
    using Kind = K;
    static constexpr bool is_large = Large;
    static constexpr bool is_surrounded = Surrounded;
    static constexpr int pixel_bytes = sizeof(typename K::Pixel);
    using Sum = std::conditional_t<!Large && sizeof(typename Total<K>::LineNumber) == 4, uint32_t,
                                   typename Total<K>::SquareNumber>;
    /// A thread loads 8 to 24 bytes of a row where it can.
    static constexpr int columns = pixel_bytes <= 3 ? 8 : pixel_bytes <= 4 || Large ? 4 : 2;
    /// With alpha, two rows between barriers are worth the registers of a third block.
    static constexpr bool is_heavy = pixel_bytes == 4 && K::has_alpha;
    /// The rows between two barriers: as many as 24 or 32 registers hold the sums of.
    static constexpr int rows =
        Large ? 1 : std::clamp<int>((is_heavy ? 128 : 96) / (columns * K::planes * sizeof(Sum)), 1, 4);
    static constexpr int max_threads = Large ? 1024 : 256;
    static constexpr int least_blocks = Large ? 1 : is_heavy || pixel_bytes == 3 ? 2 : 3;
    /// The rows of a band's first window that are loaded together.
    static constexpr int first_batch = Large ? 2 : pixel_bytes == 1 ? 8 : 4;
    /// Other pixels gain little from that, and would spill registers for it.
    static constexpr bool loads_edges_wide = pixel_bytes <= 4 && !(Large && K::has_alpha) && !Surrounded;
    /// Each plane of each row is scanned apart.
    static constexpr int lines = rows * K::planes;
    /// Odd, so that neighbouring threads use different banks.
    static constexpr int thread_stride = (columns * lines) | 1;

    static size_t shared_bytes(int threads) {
        return sizeof(Sum) * (threads * thread_stride + threads / warp_size * lines);
    }
};

struct Strips {
    /// Output columns of a strip, and the columns that it reads to their left.
    int width;
    int margin;
    int band_height;
};

/// The N columns that a thread loads. Where it wants some past a clamped edge, it loads the outermost N, with the row's
/// padding, and repeats the edge's sum.
struct LoadedColumns {
    int x;
    bool repeats_edge = false;
    /// Both count from the thread's first column.
    int edge = 0;
    int first_repeated = 0;
};

template <int N>
__device__ LoadedColumns clamp_columns(int wanted_x, int width) {
    const int last_x = width - 1;
    if (wanted_x < 0) return {.x = 0, .repeats_edge = true};
    if (wanted_x + N <= width) return {.x = wanted_x};
    const int x = last_x / N * N;
    return {.x = x, .repeats_edge = true, .edge = last_x - x, .first_repeated = last_x - wanted_x};
}

/// A copy of what lies beyond a mirrored or wrapped picture's sides, so that wide loads can reach it.
struct Surroundings {
    /// It holds the `left` columns before the picture, and then those from `right_x` on.
    ImageView copy;
    int left = 0;
    int right_x = 0;
};

struct SurroundingColumns {
    Surroundings place;
    int width;
    Border border;

    __device__ int source_x(int x) const {
        return border_index(x - place.left + (x < place.left ? 0 : place.right_x), width, border);
    }
    __device__ int source_y(int y) const { return y; }
};

Surroundings copy_surroundings(cuda::Context& gpu, const ImageView& input, const Window& window, int margin,
                               int columns) {
    const ImageInfo& image = input.info;
    const int width = 2 * (margin + columns);
    const Surroundings made{gpu.scratch_image(pass_slot + 1, with_size(image, width, image.height)), margin,
                            image.width / columns * columns};
    gather(gpu, "box_surroundings", input, made.copy, SurroundingColumns{made, image.width, window.border});
    return made;
}

template <class Sum>
__device__ Sum warp_prefix(Sum value) {
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
        const Sum before = __shfl_up_sync(all_lanes, value, distance);
        if (threadIdx.x % warp_size >= distance) value += before;
    }
    return value;
}

/// Writes the prefix sums of the whole strip to `prefixes`, from each thread's column sums.
template <class S>
__device__ void scan_strip(const ColumnSums<typename S::Kind, S::columns> (&rows)[S::rows], typename S::Sum* prefixes) {
    using Sum = typename S::Sum;
    constexpr int planes = S::Kind::planes;
    Sum* warp_totals = prefixes + blockDim.x * S::thread_stride;
    const int warp = threadIdx.x / warp_size;
    const int lane = threadIdx.x % warp_size;

    Sum through_thread[S::lines];
#pragma unroll
    for (int line = 0; line < S::lines; ++line) {
        Sum own = 0;
#pragma unroll
        for (int i = 0; i < S::columns; ++i) own += rows[line / planes].sums[line % planes][i];
        through_thread[line] = warp_prefix(own);
        if (lane == warp_size - 1) warp_totals[warp * S::lines + line] = through_thread[line];
    }
    __syncthreads();

    // The lanes share out the totals of the warps to the left: a line each, and several lanes to a line.
    constexpr int group = std::bit_ceil<unsigned>(S::lines);
    Sum before_warp = 0;
    if (lane % group < S::lines) {
        for (int other = lane / group; other < warp; other += warp_size / group) {
            before_warp += warp_totals[other * S::lines + lane % group];
        }
    }
#pragma unroll
    for (int distance = group; distance < warp_size; distance *= 2) {
        before_warp += __shfl_xor_sync(all_lanes, before_warp, distance);
    }
#pragma unroll
    for (int line = 0; line < S::lines; ++line) {
        Sum prefix = through_thread[line] + __shfl_sync(all_lanes, before_warp, line);
#pragma unroll
        for (int i = S::columns - 1; i >= 0; --i) {
            prefixes[threadIdx.x * S::thread_stride + i * S::lines + line] = prefix;
            prefix -= rows[line / planes].sums[line % planes][i];
        }
    }
    __syncthreads();
}

__device__ ImageView upside_down(const ImageView& image) {
    return {image.row(image.info.height - 1), -image.pitch, image.info};
}

template <class S>
__global__ void __launch_bounds__(S::max_threads, S::least_blocks)
    slide(cuda::Slice slice, ImageView input, ImageView output, Window window, Strips strips, Surroundings surroundings,
          Runs runs, Mean mean) {
    using K = typename S::Kind;
    using Sum = typename S::Sum;
    constexpr int columns = S::columns;
    const int offset = threadIdx.x * columns;
    const int output_x = blockIdx.x * strips.width + offset;
    const int input_x = output_x - strips.margin;
    const bool writes = offset < strips.width && output_x < output.info.width;
    // Threads that only fill the last warp would take the slow way past the edge, or read what nobody needs.
    const int end_x = min(output.info.width, (blockIdx.x + 1) * strips.width) + window.radius;
    const int wanted_x = input_x < end_x ? input_x : blockIdx.x * strips.width;
    LoadedColumns loaded{.x = wanted_x};
    if (S::loads_edges_wide && window.border == Border::clamp) {
        loaded = clamp_columns<columns>(wanted_x, input.info.width);
        input.info.width = round_up(input.info.width, columns);
    }
    int top = slice.block_y() * strips.band_height;
    int bottom = min(top + strips.band_height, output.info.height);
    // Every other band is walked upwards, so that two start from the same rows and the cache serves one of them.
    const bool upwards = !S::is_large && runs.count == 0 && slice.block_y() % 2 == 0;

    ColumnSums<K, columns> running;
    if (runs.count > 0) {
        start_from_runs(running, runs, slice.block_y(), loaded.x, input.info.width, window.border);
    }
    if (S::is_surrounded && (loaded.x < 0 || loaded.x >= surroundings.right_x)) {
        input.data = surroundings.copy.data;
        input.pitch = surroundings.copy.pitch;
        loaded.x += surroundings.left - (loaded.x < 0 ? 0 : surroundings.right_x);
    }
    if (runs.count == 0) {
        const int before = upwards ? bottom : top - 1;
        running.template add_rows<S::first_batch>(input, loaded.x, before - window.radius, before + window.radius + 1,
                                                  window.border);
    }
    if (upwards) {
        input = upside_down(input);
        output = upside_down(output);
        const int rows = bottom - top;
        top = output.info.height - bottom;
        bottom = top + rows;
    }

    // The rows that enter the window, then those that leave it.
    cuda::Pixels<K, columns> changes[2 * S::rows];
    const auto fetch = [&](int y) {
        int ys[2 * S::rows];
        const bool inside = y > window.radius && y + S::rows + window.radius <= input.info.height;
#pragma unroll
        for (int row = 0; row < S::rows; ++row) {
            ys[row] = y + row + window.radius;
            ys[S::rows + row] = y + row - window.radius - 1;
        }
        if (!inside) {
#pragma unroll
            for (int& row : ys) row = cuda::outside_index(row, input.info.height, window.border);
        }
        if constexpr (S::is_surrounded) {
            // Here each thread has its own pitch, and 32 bits of it make an address one multiply-add.
            const std::byte* column = input.data + loaded.x * S::pixel_bytes;
            const int pitch = input.pitch;
#pragma unroll
            for (int row = 0; row < 2 * S::rows; ++row)
                changes[row] = cuda::Pixels<K, columns>::load(column + int64_t{ys[row]} * pitch);
        } else {
            cuda::load_columns<K, columns>(input, loaded.x, ys, window.border, changes);
        }
    };

    Sum* prefixes = cuda::shared_array<Sum>();
    const auto prefixes_at = [&](unsigned column) {
        return prefixes + (threadIdx.x + column / columns) * S::thread_stride + column % columns * S::lines;
    };
    fetch(top);
    for (int y = top; y < bottom; y += S::rows) {
        ColumnSums<K, columns> rows[S::rows];
#pragma unroll
        for (int row = 0; row < S::rows; ++row) {
            running.template add<1>(changes[row]);
            running.template add<-1>(changes[S::rows + row]);
            rows[row] = running;
        }
        if (y + S::rows < bottom) fetch(y + S::rows);
        if (loaded.repeats_edge) {
#pragma unroll
            for (auto& row : rows) row.repeat(loaded.edge, loaded.first_repeated);
        }
        scan_strip<S>(rows, prefixes);
        if (!writes) continue;

#pragma unroll
        for (int row = 0; row < S::rows; ++row) {
            cuda::Pixels<K, columns> pixels;
#pragma unroll
            for (int i = 0; i < columns; ++i) {
                const Sum* right = prefixes_at(strips.margin + i + window.radius) + row * K::planes;
                const Sum* left = prefixes_at(strips.margin + i - window.radius - 1) + row * K::planes;
                Sum sums[K::planes];
#pragma unroll
                for (int plane = 0; plane < K::planes; ++plane) sums[plane] = right[plane] - left[plane];
                mean.write<K>(sums, pixels, i);
            }
            if (y + row < bottom) pixels.store_past_cache(output.row<typename K::Pixel>(y + row) + output_x);
        }
    }
}

/// False where the device's shared memory cannot hold a strip that is worth its margins.
template <class S>
bool slide_strips(cuda::Context& gpu, const ImageView& input, const ImageView& output, const Window& window) {
    const ImageInfo& image = input.info;
    // Strips start on whole memory sectors.
    constexpr int alignment = std::max(S::columns, 32 / std::gcd(32, S::pixel_bytes));
    Strips strips{.width = 0, .margin = round_up(window.radius + 1, S::columns), .band_height = 0};
    const int margins = strips.margin + window.radius;

    // Small blocks wait less at their barriers, which pays while the margins are a small part of the strip.
    constexpr int few_threads = 128;
    int threads = S::is_large || 3 * margins > few_threads * S::columns ? S::max_threads : few_threads;
    while (S::shared_bytes(threads) > gpu.properties().sharedMemPerBlockOptin) threads -= warp_size;
    const int widest = (threads * S::columns - margins) / alignment * alignment;
    if (widest < margins / 4 + alignment) return false;
    const int strip_count = divide_up(image.width, widest);
    strips.width = round_up(divide_up(image.width, strip_count), alignment);
    threads = round_up(divide_up(strips.width + margins, S::columns), warp_size);

    const int resident = gpu.resident_blocks(slide<S>, threads, S::shared_bytes(threads));
    const int wanted_bands = std::max(1, resident / strip_count);
    strips.band_height = round_up(std::max(shortest_band, divide_up(image.height, wanted_bands)), S::rows);
    const int bands = divide_up(image.height, strips.band_height);

    const Surroundings surroundings =
        S::is_surrounded ? copy_surroundings(gpu, input, window, strips.margin, S::columns) : Surroundings{};
    const Runs runs = prepare_runs<typename S::Kind, S::columns>(gpu, input, window, strips.band_height, bands);
    const cuda::Grid grid{divide_up(image.width, strips.width), bands, dim3(threads),
                          100.0 * S::columns * (strips.band_height + window.radius), S::shared_bytes(threads)};
    gpu.launch("box_slide", slide<S>, grid, input, output, window, strips, surroundings, runs, Mean(window.radius));
    return true;
}

}  // namespace

void run_tuned(const Job& job) {
    iterate(job, [&](const ImageView& input, const ImageView& output, const Window& window) {
        visit_kind(input.info, [&]<class K>(K) {
            if constexpr (Total<K>::is_float) {
                blur_floats(*job.gpu, input, output, window);
            } else {
                // The copy must be a small part of the picture, and narrower than it for the kernel to load it wide.
                const bool surrounds = window.border != Border::clamp && input.info.width > 8 * (window.radius + 16);
                const bool done = (window.radius > small_radius ? slide_strips<Shape<K, true>>
                                   : surrounds                  ? slide_strips<Shape<K, false, true>>
                                               : slide_strips<Shape<K, false>>)(*job.gpu, input, output, window);
                if (!done) roll(*job.gpu, job.step, input, output, window);
            }
        });
    });
}

bool run_packed(const Job& job) {
    const Window window = window_of(job.step);
    return job.input.info.depth() == Depth::u8 && job.step.integer("iterations") == 1 && window.radius > 0 &&
           window.radius <= small_radius && window.border == Border::clamp &&
           slide_strips<Shape<Packed<uint8_t>, false>>(*job.gpu, job.input, job.output, window);
}

}  // namespace warpshop::filters::box
