// Why it is fast: a neighbour costs about a dozen instructions. The tile is converted once, into shared memory, to
// floats already scaled so that a squared difference is an exponent of two; one hardware exponential then gives the
// product of both weights. A thread makes four pixels of a column, and reads each neighbour once for all of them.
//
//     +-----------------+    The block loads its 32 x 32 pixels and a margin of one radius, a warp to a row.
//     |    +-------+    |
//     |    | t     |    |    Thread t then reads the window around its four pixels, column by column. Its
//     |    | t     |    |    neighbours in the warp read the columns beside it, so each has its own bank.
//     |    +-------+    |
//     +-----------------+

#include <numbers>

#include "gpu/cuda/context.h"
#include "gpu/cuda/samples.cuh"
#include "gpu/filters/bilateral/bilateral.h"

namespace warpshop::filters::bilateral {
namespace {

/// At the widest radius, four planes of the tile and its margin just fill the 64 KB of a Turing card.
constexpr int tile_width = 32;
constexpr int tile_height = 32;
/// The pixels of a thread. Four make the reads from shared memory a small part of the work.
constexpr int stacked = 4;
constexpr int widest_radius = 16;

struct Falloff {
    int radius;
    /// Levels times this are in the tile's units.
    float color_scale;
    /// The negated exponent of two for each column, or row, of the window.
    float spatial[2 * widest_radius + 1];
};

__device__ __forceinline__ float half_to_the(float exponent) {
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(-exponent));
    return power;
}

/// Sums differences from the centre, which are small where the weight is large, and so lose little to rounding.
template <class K>
struct Mix {
    using Color = Pixel<float, K::channels>;
    static constexpr int colors = K::Pixel::colors;

    Color center;
    float differences[colors] = {};
    float weights = 0;
    float alphas = 0;

    __device__ void add(const Color& neighbor, float exponent) {
        float difference[colors];
#pragma unroll
        for (int c = 0; c < colors; ++c) {
            difference[c] = neighbor.c[c] - center.c[c];
            exponent = fmaf(difference[c], difference[c], exponent);
        }
        float weight = half_to_the(exponent);
        weights += weight;
        if constexpr (K::has_alpha) {
            weight *= neighbor.c[3];
            alphas += weight;
        }
#pragma unroll
        for (int c = 0; c < colors; ++c) differences[c] = fmaf(difference[c], weight, differences[c]);
    }

    __device__ cuda::Pixels<K> result(float color_scale) const {
        const float total = K::has_alpha ? alphas : weights;
        cuda::Pixels<K> pixel;
#pragma unroll
        for (int c = 0; c < colors; ++c) {
            pixel.set_level(c, total > 0 ? (center.c[c] + differences[c] / total) / color_scale : 0.F);
        }
        if constexpr (K::channels == 4)
            pixel.set_level(3, K::has_alpha ? alphas / weights : full_scale<typename K::Sample>);
        return pixel;
    }
};

template <class K, int WidestRadius>
__global__ void __launch_bounds__(tile_width* tile_height / stacked)
    tiles(cuda::Slice slice, ImageView input, ImageView output, const __grid_constant__ Falloff falloff) {
    using Color = typename Mix<K>::Color;
    constexpr int pitch = tile_width + 2 * WidestRadius;
    const int radius = falloff.radius;
    const int left = blockIdx.x * tile_width;
    const int top = slice.block_y() * tile_height;

    // A row holds its planes one after another, so that a warp's reads meet no bank conflict.
    float* tile = cuda::shared_array<float>();
    for (int row = threadIdx.y; row < tile_height + 2 * radius; row += blockDim.y) {
        for (int column = threadIdx.x; column < tile_width + 2 * radius; column += tile_width) {
            const auto pixel = cuda::load_pixels<K>(input, clamp_index(left + column - radius, input.info.width),
                                                    clamp_index(top + row - radius, input.info.height));
#pragma unroll
            for (int c = 0; c < K::planes; ++c) {
                tile[(row * K::planes + c) * pitch + column] = pixel.level(c) * (c < 3 ? falloff.color_scale : 1.F);
            }
        }
    }
    __syncthreads();

    const auto color_at = [&](int column, int row) {
        const float* first = tile + (stacked * threadIdx.y + row) * K::planes * pitch + threadIdx.x + column;
        Color color{};
#pragma unroll
        for (int c = 0; c < K::planes; ++c) color.c[c] = first[c * pitch];
        return color;
    };
    Mix<K> mixes[stacked];
#pragma unroll
    for (int i = 0; i < stacked; ++i) mixes[i].center = color_at(radius, radius + i);

    const int side = 2 * radius + 1;
    for (int column = 0; column < side; ++column) {
        // A row's weight for one pixel is the next row's weight for the pixel below.
        float exponents[stacked] = {};
        const auto add_row = [&](int row, int first, int last) {
            const Color color = color_at(column, row);
#pragma unroll
            for (int i = stacked - 1; i > 0; --i) exponents[i] = exponents[i - 1];
            if (first == 0) exponents[0] = falloff.spatial[column] + falloff.spatial[row];
#pragma unroll
            for (int i = first; i <= last; ++i) mixes[i].add(color, exponents[i]);
        };
#pragma unroll
        for (int row = 0; row < stacked - 1; ++row) add_row(row, 0, row);
#pragma unroll 1
        for (int row = stacked - 1; row < side; row += 2) {
            add_row(row, 0, stacked - 1);
            add_row(row + 1, 0, stacked - 1);
        }
#pragma unroll
        for (int first = 1; first < stacked; ++first) add_row(side + first - 1, first, stacked - 1);
    }

    const int x = left + threadIdx.x;
#pragma unroll
    for (int i = 0; i < stacked; ++i) {
        const int y = top + stacked * threadIdx.y + i;
        if (x < output.info.width && y < output.info.height)
            cuda::store_pixels<K>(output, x, y, mixes[i].result(falloff.color_scale));
    }
}

}  // namespace

void run_tuned(const Job& job) {
    const ImageInfo& image = job.input.info;
    const int radius = job.step.integer("radius");
    const double unit = std::sqrt(std::numbers::log2e / 2);
    Falloff falloff{radius, static_cast<float>(unit / (job.step.number("range") * image.full_scale())), {}};
    for (int i = 0; i <= 2 * radius; ++i)
        falloff.spatial[i] = std::pow(unit * (i - radius) / job.step.number("spatial"), 2);

    visit_kind(image, [&]<class K>(K) {
        // Usual radii get a narrower tile, so that more blocks fit a multiprocessor.
        constexpr int small_radius = 8;
        const bool is_small = radius <= small_radius;
        const size_t shared_bytes = sizeof(float) * K::planes *
                                    (tile_width + 2 * (is_small ? small_radius : widest_radius)) *
                                    (tile_height + 2 * radius);
        const cuda::Grid grid{divide_up(image.width, tile_width), divide_up(image.height, tile_height),
                              dim3(tile_width, tile_height / stacked), 240.0 * (radius + 1) * (radius + 1),
                              shared_bytes};
        job.gpu->launch("bilateral_tiles", is_small ? tiles<K, small_radius> : tiles<K, widest_radius>, grid, job.input,
                        job.output, falloff);
    });
}

}  // namespace warpshop::filters::bilateral
