// Why it is fast: neighbouring windows hold mostly the same samples, so those are sorted once (hierarchical tiling,
// after Sugy, 2025). A thread takes a patch of 2 by 4 pixels, and sorts the core that all eight windows share. Values
// too near either end can no longer become a median, and are dropped. It then halves the patch, and merges in the
// samples that each half's windows share besides, until one pixel and one value are left.
//
//     . a a a a .      the windows of radius 2 around a patch
//     . a a a a .
//     . C C C C .      C  the core of all eight
//     . C C C C .      a  joins it for the upper four pixels, and b for the lower four
//     . b b b b .      .  and the rows beyond join in the next two halvings
//     . b b b b .
//
// A block loads one channel of its pixels and their margin into shared memory at a time. Two 8-bit samples, 16 rows
// apart, share each word and each instruction.

#include <algorithm>
#include <array>
#include "gpu/cuda/context.h"
#include "gpu/filters/median/median.h"
#include "gpu/filters/median/sorted_lists.cuh"

namespace warpshop::filters::median {
namespace {

/// A larger patch would share more, but at radius 7 its candidates would not fit the registers.
constexpr int patch_width = 2;
constexpr int patch_height = 4;
constexpr int warps = 4;
constexpr int threads = warps * cuda::warp_size;
constexpr int tile_width = patch_width * cuda::warp_size;
constexpr int tile_height = patch_height * warps;

/// The samples that all windows around a patch share.
struct Core {
    constexpr Core(int radius, int patch_columns, int patch_rows)
        : side(2 * radius + 1), width(side - patch_columns + 1), height(side - patch_rows + 1) {}

    constexpr int rank() const { return side * side / 2; }
    /// These stay below the median even if every other sample of a window is lower still.
    constexpr int dropped() const { return std::max(0, rank() - (side * side - width * height)); }
    constexpr int candidates() const { return std::min(width * height, rank() + 1) - dropped(); }

    int side;
    int width;
    int height;
};

/// `corner` is the first sample of the first pixel's window.
template <int Radius, int Width, int Height, class V>
__device__ __forceinline__ void halve(const V* candidates, const V* corner, V* medians) {
    if constexpr (Width * Height == 1) {
        *medians = *candidates;
    } else {
        constexpr int pitch = tile_width + 2 * Radius;
        constexpr bool by_rows = Height > Width;
        constexpr int half_width = by_rows ? Width : Width / 2;
        constexpr int half_height = by_rows ? Height / 2 : Height;
        constexpr Core whole(Radius, Width, Height);
        constexpr int kept = whole.candidates();
        constexpr Core next(Radius, half_width, half_height);
        constexpr int new_width = by_rows ? next.width : half_width;
        constexpr int new_height = by_rows ? half_height : next.height;
        constexpr int step = by_rows ? pitch : 1;
        constexpr int thickness = by_rows ? half_height : half_width;
        // Both halves run the same instructions, which keeps the code small and quick to compile.
#pragma unroll 1
        for (int half = 0; half < 2; ++half) {
            const V* joining =
                corner + (half_height - 1) * pitch + half_width - 1 + half * (whole.side - thickness + 1) * step;
            V added[new_width * new_height];
            load_sorted<new_width, pitch>(added, joining);
            V all[kept + new_width * new_height];
#pragma unroll
            for (int i = 0; i < kept; ++i) all[i] = candidates[i];
#pragma unroll
            for (int i = 0; i < new_width * new_height; ++i) all[kept + i] = added[i];
            merge_list<kept>(all);
            halve<Radius, half_width, half_height>(all + (next.dropped() - whole.dropped()),
                                                   corner + half * thickness * step,
                                                   medians + half * thickness * (by_rows ? tile_width : 1));
        }
    }
}

template <class T, int Radius>
__device__ __forceinline__ void load_keys(uint32_t* keys, const ImageView& input, int left, int top, int channel) {
    constexpr int pitch = tile_width + 2 * Radius;
    const int channels = input.info.channels();
#pragma unroll 4
    for (int index = threadIdx.y * cuda::warp_size + threadIdx.x; index < pitch * (tile_height + 2 * Radius);
         index += threads) {
        const int x = clamp_index(left + index % pitch - Radius, input.info.width);
        const auto sample = [&](int y) {
            return cuda::Samples<T, 1>::load(input.row<T>(clamp_index(y, input.info.height)) + x * channels + channel)
                .words[0];
        };
        const int y = top + index / pitch - Radius;
        keys[index] = sizeof(T) == 1 ? cuda::low_halves(sample(y), sample(y + tile_height)) : key_of<T>(sample(y));
    }
}

template <class P>
__device__ __forceinline__ void store_medians(const uint32_t (*medians)[tile_width * tile_height],
                                              const ImageView& output, int left, int top) {
    using T = typename P::Sample;
    for (int index = threadIdx.y * cuda::warp_size + threadIdx.x; index < tile_width * tile_height; index += threads) {
#pragma unroll
        for (int half = 0; half < (sizeof(T) == 1 ? 2 : 1); ++half) {
            cuda::Pixels<P> pixel;
#pragma unroll
            for (int c = 0; c < P::channels; ++c) {
                c < 3 || output.info.has_alpha ? pixel.set_bits(c, bits_of<T>(medians[c][index] >> 16 * half))
                                               : pixel.set(c, full_scale<T>);
            }
            const int x = left + index % tile_width;
            const int y = top + index / tile_width + half * tile_height;
            if (x < output.info.width && y < output.info.height) cuda::store_pixels<P>(output, x, y, pixel);
        }
    }
}

/// One kernel serves 16-bit and float pictures, gray and colour, as the network is slow to compile.
template <int Radius, bool Bytes>
__global__ void __launch_bounds__(threads) patches(cuda::Slice slice, ImageView input, ImageView output) {
    using V = std::conditional_t<Bytes, std::conditional_t<orders_pairs, Pair, BytePair>, uint32_t>;
    constexpr Core root(Radius, patch_width, patch_height);
    constexpr int pitch = tile_width + 2 * Radius;
    __shared__ uint32_t keys[pitch * (tile_height + 2 * Radius)];
    __shared__ uint32_t medians[4][tile_width * tile_height];
    const auto visit_sample = [&](auto visit) {
        if constexpr (Bytes) {
            visit(uint8_t{});
        } else {
            input.info.depth() == Depth::u16 ? visit(uint16_t{}) : visit(float{});
        }
    };
    const int left = blockIdx.x * tile_width;
    const int top = slice.block_y() * tile_height * (Bytes ? 2 : 1);
    const int x = threadIdx.x * patch_width;
    const int y = threadIdx.y * patch_height;
    const int planes = input.info.is_gray() ? 1 : input.info.has_alpha ? 4 : 3;

#pragma unroll 1
    for (int plane = 0; plane < planes; ++plane) {
        visit_sample([&](auto sample) { load_keys<decltype(sample), Radius>(keys, input, left, top, plane); });
        __syncthreads();
        const V* corner = reinterpret_cast<const V*>(keys) + y * pitch + x;
        V core[root.width * root.height];
        load_sorted<root.width, pitch>(core, corner + (patch_height - 1) * pitch + patch_width - 1);
        halve<Radius, patch_width, patch_height>(core + root.dropped(), corner,
                                                 reinterpret_cast<V*>(medians[plane]) + y * tile_width + x);
        __syncthreads();
    }
    visit_sample([&](auto sample) {
        using T = decltype(sample);
        planes == 1 ? store_medians<Pixel<T, 1>>(medians, output, left, top)
                    : store_medians<Pixel<T, 4>>(medians, output, left, top);
    });
}

template <bool Bytes>
void launch_patches(const Job& job) {
    constexpr std::array kernels{patches<2, Bytes>, patches<3, Bytes>, patches<4, Bytes>,
                                 patches<5, Bytes>, patches<6, Bytes>, patches<7, Bytes>};
    const int radius = job.step.integer("radius");
    const ImageInfo& image = job.input.info;
    const cuda::Grid grid{divide_up(image.width, tile_width), divide_up(image.height, tile_height * (Bytes ? 2 : 1)),
                          dim3(cuda::warp_size, warps), 1500.0 * radius * radius};
    job.gpu->launch("median_patches", kernels.at(radius - 2), grid, job.input, job.output);
}

}  // namespace

void run_in_patches(const Job& job) {
    job.input.info.depth() == Depth::u8 ? launch_patches<true>(job) : launch_patches<false>(job);
}

}  // namespace warpshop::filters::median
