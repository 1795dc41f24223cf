// Why it is fast: a neighbour costs about a dozen instructions. The tile is converted once, into shared memory, to
// floats already scaled so that a squared difference is an exponent of two; one hardware exponential then gives the
// product of both weights. A thread makes two pixels, one above the other, and reads each neighbour once for both.

#include <numbers>

#include "gpu/cuda/context.h"
#include "gpu/cuda/samples.cuh"
#include "gpu/filters/bilateral/bilateral.h"

namespace warpshop::filters::bilateral {
namespace {

constexpr int tile_width = 32;
constexpr int tile_height = 16;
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

template <class K>
__global__ void __launch_bounds__(tile_width* tile_height / 2)
    tiles(cuda::Slice slice, ImageView input, ImageView output, const __grid_constant__ Falloff falloff) {
    using Color = typename Mix<K>::Color;
    const int radius = falloff.radius;
    const int pitch = tile_width + 2 * radius;
    const int left = blockIdx.x * tile_width;
    const int top = slice.block_y() * tile_height;

    Color* tile = cuda::shared_array<Color>();
    for (int row = threadIdx.y; row < tile_height + 2 * radius; row += blockDim.y) {
        for (int column = threadIdx.x; column < pitch; column += tile_width) {
            const auto pixel = cuda::load_pixels<K>(input, clamp_index(left + column - radius, input.info.width),
                                                    clamp_index(top + row - radius, input.info.height));
            Color color;
#pragma unroll
            for (int c = 0; c < K::channels; ++c) color.c[c] = pixel.level(c) * (c < 3 ? falloff.color_scale : 1.F);
            tile[row * pitch + column] = color;
        }
    }
    __syncthreads();

    const Color* window = tile + 2 * threadIdx.y * pitch + threadIdx.x;
    Mix<K> upper{window[radius * pitch + radius]};
    Mix<K> lower{window[(radius + 1) * pitch + radius]};
    const int side = 2 * radius + 1;
    for (int column = 0; column < side; ++column) {
        const Color* neighbor = window + column;
        const float across = falloff.spatial[column];
        // A row's weight for the upper pixel is the next row's weight for the lower one.
        float exponent = across + falloff.spatial[0];
        upper.add(*neighbor, exponent);
        for (int row = 1; row < side; row += 2) {
#pragma unroll
            for (int i = 0; i < 2; ++i) {
                neighbor += pitch;
                const Color color = *neighbor;
                lower.add(color, exponent);
                exponent = across + falloff.spatial[row + i];
                upper.add(color, exponent);
            }
        }
        lower.add(neighbor[pitch], exponent);
    }

    const int x = left + threadIdx.x;
    const int y = top + 2 * threadIdx.y;
    if (x >= output.info.width) return;
    if (y < output.info.height) cuda::store_pixels<K>(output, x, y, upper.result(falloff.color_scale));
    if (y + 1 < output.info.height) cuda::store_pixels<K>(output, x, y + 1, lower.result(falloff.color_scale));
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
        const size_t shared_bytes =
            sizeof(typename Mix<K>::Color) * (tile_width + 2 * radius) * (tile_height + 2 * radius);
        const cuda::Grid grid{divide_up(image.width, tile_width), divide_up(image.height, tile_height),
                              dim3(tile_width, tile_height / 2), shared_bytes, 120.0 * (radius + 1) * (radius + 1)};
        job.gpu->launch("bilateral_tiles", tiles<K>, grid, job.input, job.output, falloff);
    });
}

}  // namespace warpshop::filters::bilateral
