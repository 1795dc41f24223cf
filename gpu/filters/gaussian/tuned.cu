// Why it is fast: nearly every instruction is a multiply-add. A thread makes eight neighbouring results and keeps
// their inputs in a ring of registers, so a pixel is loaded and unpacked once for eight uses. Columns are blurred
// straight from global memory into shared memory, and rows from there, so the picture is read and written once.
// A radius too wide for that takes two passes, each of which writes its result transposed.
// Opaque 8-bit pictures go to matrices.cu, which is faster still.

#include "gpu/cuda/context.h"
#include "gpu/filters/common/weighted_sum.cuh"
#include "gpu/filters/gaussian/blur.cuh"
#include "gpu/filters/gaussian/gaussian.h"
#include "gpu/filters/gaussian/taps.h"

namespace warpshop::filters::gaussian {
namespace {

constexpr int run = 8;
constexpr int tile_columns = 256;
/// One more than a multiple of 32, so that the lanes of a warp, in 8 rows and 4 runs, all use different banks.
constexpr int tile_pitch = tile_columns + 1;
constexpr int widest_fused_radius = 64;
constexpr int widest_radius = 600;

template <int Radius>
struct Taps {
    int radius;
    /// By distance.
    float weights[Radius + 1];
};

/// Fills `sums` with the blur of the 8 + 2r values from 0 on. `fetch(first, values)` loads eight of them, and may be
/// asked for up to seven past the last; `unpack` makes a WeightedSum of one.
template <class Value, class K, int Radius, class Fetch, class Unpack>
__device__ __forceinline__ void convolve(WeightedSum<K> (&sums)[run], const Taps<Radius>& taps, float gain, Fetch fetch,
                                         Unpack unpack) {
    Value values[run];
    fetch(0, values);
    WeightedSum<K> ring[run];
#pragma unroll
    for (int i = 0; i < run; ++i) ring[i] = unpack(values[i]);

    const auto apply = [&](int phase, int distance) {
        const float weight = taps.weights[abs(distance)] * gain;
#pragma unroll
        for (int i = 0; i < run; ++i) sums[i].add(ring[(phase + i) % run], weight);
    };
    apply(0, -taps.radius);
    for (int done = -taps.radius; done < taps.radius; done += run) {
        fetch(done + taps.radius + run, values);
#pragma unroll
        for (int phase = 0; phase < run; ++phase) {
            // The taps that remain are even in number.
            if (phase % 2 == 0 && done + phase >= taps.radius) break;
            ring[phase] = unpack(values[phase]);
            apply(phase + 1, done + phase + 1);
        }
    }
}

template <class K, int Radius>
__device__ __forceinline__ void blur_column(WeightedSum<K> (&sums)[run], const ImageView& input, int x, int y,
                                            const Taps<Radius>& taps) {
    const std::byte* column = input.data + sizeof(typename K::Pixel) * x;
    const auto fetch = [&](int first, cuda::Pixels<K>(&pixels)[run]) {
        const int top = y - taps.radius + first;
        if (top >= 0 && top + run <= input.info.height) {
            const std::byte* address = column + top * input.pitch;
#pragma unroll
            for (int i = 0; i < run; ++i, address += input.pitch) pixels[i] = cuda::Pixels<K>::load(address);
        } else {
#pragma unroll
            for (int i = 0; i < run; ++i)
                pixels[i] = cuda::load_pixels<K>(input, x, clamp_index(top + i, input.info.height));
        }
    };
    convolve<cuda::Pixels<K>>(sums, taps, weight_gain<K>, fetch,
                              [](const cuda::Pixels<K>& pixel) { return WeightedSum<K>::unpack(pixel, 0); });
}

template <class K>
__device__ __forceinline__ void store_run(const WeightedSum<K> (&sums)[run], const ImageView& input,
                                          const ImageView& output, int x, int y, const Sharpening& sharpening) {
    cuda::Pixels<K, run> pixels;
    if (sharpening.on) {
        pixels = cuda::load_pixels<K, run>(input, x, y);
#pragma unroll
        for (int i = 0; i < run; ++i) {
#pragma unroll
            for (int c = 0; c < K::Pixel::colors; ++c) {
                const float level = pixels.level(K::channels * i + c);
                const float detail = level - sums[i].color(c);
                const float kept = copysignf(fmaxf(fabsf(detail) - sharpening.threshold, 0.F), detail);
                pixels.set_level(K::channels * i + c, fmaf(sharpening.amount, kept, level));
            }
        }
    } else {
#pragma unroll
        for (int i = 0; i < run; ++i) sums[i].template write<false>(pixels, i);
    }
    cuda::store_pixels<K>(output, x, y, pixels);
}

template <class K>
__global__ void __launch_bounds__(tile_columns)
    fused(cuda::Slice slice, ImageView input, ImageView output, const __grid_constant__ Taps<widest_fused_radius> taps,
          Sharpening sharpening, int tile_width, int tile_height) {
    constexpr int plane_size = run * tile_pitch;
    __shared__ float tile[K::planes * plane_size];
    const int left = blockIdx.x * tile_width;
    const int source_x = clamp_index(left - taps.radius + static_cast<int>(threadIdx.x), input.info.width);
    const int row = threadIdx.x % run;
    const int column = threadIdx.x / run * run;
    const int top = slice.block_y() * tile_height;

    for (int y = top; y < min(top + tile_height, output.info.height); y += run) {
        WeightedSum<K> down[run];
        blur_column(down, input, source_x, y, taps);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < run * K::planes; ++i) {
            tile[i / run * plane_size + i % run * tile_pitch + threadIdx.x] = down[i % run].planes[i / run];
        }
        __syncthreads();
        if (column >= tile_width || left + column >= output.info.width || y + row >= output.info.height) continue;

        // A value is only its address, as shared memory is quick enough to be read when the value is due.
        const auto fetch = [&](int first, const float*(&addresses)[run]) {
#pragma unroll
            for (int i = 0; i < run; ++i) addresses[i] = tile + row * tile_pitch + column + first + i;
        };
        WeightedSum<K> across[run];
        convolve<const float*>(across, taps, 1.F, fetch, [](const float* address) {
            WeightedSum<K> sum;
#pragma unroll
            for (int plane = 0; plane < K::planes; ++plane) sum.planes[plane] = address[plane * plane_size];
            return sum;
        });
        store_run(across, input, output, left + column, y + row, sharpening);
    }
}

template <class K>
__global__ void down_and_transpose(cuda::Slice slice, ImageView input, ImageView transposed,
                                   const __grid_constant__ Taps<widest_radius> taps) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = (slice.block_y() * blockDim.y + threadIdx.y) * run;
    if (x >= input.info.width || y >= input.info.height) return;
    WeightedSum<K> sums[run];
    blur_column(sums, input, x, y, taps);
    cuda::Samples<float, K::channels * run> floats;
#pragma unroll
    for (int i = 0; i < run * K::planes; ++i)
        floats.set(i % run * K::channels + i / run, sums[i % run].planes[i / run]);
    cuda::store_pixels<Pixel<float, K::channels>>(transposed, y, x, floats);
}

template <class K>
__global__ void across_and_transpose(cuda::Slice slice, ImageView transposed, ImageView input, ImageView output,
                                     const __grid_constant__ Taps<widest_radius> taps, Sharpening sharpening) {
    using Floats = Pixel<float, K::channels>;
    const int y = blockIdx.x * blockDim.x + threadIdx.x;
    const int x = (slice.block_y() * blockDim.y + threadIdx.y) * run;
    if (x >= output.info.width || y >= output.info.height) return;
    const auto fetch = [&](int first, Floats(&values)[run]) {
#pragma unroll
        for (int i = 0; i < run; ++i) {
            values[i] = transposed.row<Floats>(clamp_index(x - taps.radius + first + i, output.info.width))[y];
        }
    };
    WeightedSum<K> sums[run];
    convolve<Floats>(sums, taps, 1.F, fetch, [](const Floats& value) {
        WeightedSum<K> sum;
#pragma unroll
        for (int plane = 0; plane < K::planes; ++plane) sum.planes[plane] = value.c[plane];
        return sum;
    });
    store_run(sums, input, output, x, y, sharpening);
}

template <int Radius>
Taps<Radius> pack(const std::vector<float>& weights) {
    Taps<Radius> taps{static_cast<int>(weights.size()) - 1, {}};
    std::copy(weights.begin(), weights.end(), taps.weights);
    return taps;
}

}  // namespace

void blur(const Job& job, const Sharpening& sharpening) {
    const ImageInfo& image = job.input.info;
    const std::vector<float> weights = taps_of(job.step.number("sigma"));
    const int radius = static_cast<int>(weights.size()) - 1;
    const double work = 100.0 * (radius + run);
    visit_kind(image, [&]<class K>(K) {
        if (radius <= widest_fused_radius) {
            const int width = (tile_columns - 2 * radius) / run * run;
            const int height = 2 * run;
            const cuda::Grid grid{divide_up(image.width, width), divide_up(image.height, height), dim3(tile_columns),
                                  2 * work * height / run};
            return job.gpu->launch("gaussian_fused", fused<K>, grid, job.input, job.output,
                                   pack<widest_fused_radius>(weights), sharpening, width, height);
        }
        const PixelFormat floats = image.is_gray() ? PixelFormat::gray32f : PixelFormat::rgba32f;
        const ImageView transposed = job.gpu->scratch_image(0, {image.height, image.width, floats});
        const dim3 block(cuda::warp_size, 8);
        const auto grid = [&](int lines, int length) {
            return cuda::Grid{divide_up<int>(lines, block.x), divide_up<int>(length, run * block.y), block, work};
        };
        const auto taps = pack<widest_radius>(weights);
        job.gpu->launch("gaussian_down", down_and_transpose<K>, grid(image.width, image.height), job.input, transposed,
                        taps);
        job.gpu->launch("gaussian_across", across_and_transpose<K>, grid(image.height, image.width), transposed,
                        job.input, job.output, taps, sharpening);
    });
}

void run_tuned(const Job& job) {
    if (!blur_with_matrices(job, taps_of(job.step.number("sigma")))) blur(job, {});
}

}  // namespace warpshop::filters::gaussian
