// Why it is fast: nearly every instruction is a multiply-add. A thread makes eight neighbouring results and keeps
// their inputs in a ring of registers, so a pixel is loaded and unpacked once for eight uses. Columns are blurred
// straight from global memory into shared memory, and rows from there, so the picture is read and written once.
//
//     picture        t t t t ... t     thread t loads its column of 8 + 2r rows, and blurs it into 8 sums
//     shared memory  0000000011111111  thread t then takes 8 + 2r sums of one row, and blurs them into 8
//
// Memory bounds the narrowest blurs of floats. The others wait for instructions, and for the loads of their margins.
// Integer samples are read as denormal floats; see Samples::tiny. A wider blur goes to chunks.cu, the widest of
// integers to combined.cu, and most 8-bit pictures to matrices.cu, halves.cu or reduced.cu.

#include "gpu/cuda/context.h"
#include "gpu/filters/gaussian/blur.cuh"
#include "gpu/filters/gaussian/gaussian.h"
#include "gpu/filters/gaussian/recursive.h"

namespace warpshop::filters::gaussian {
namespace {

/// The results of a thread. More would use each load better, but four planes of them must fit its registers.
constexpr int run = 8;
/// Of which two radii are margin.
constexpr int tile_columns = 256;
/// One more than a multiple of 32, so that the lanes of a warp, in 8 rows and 4 runs, all use different banks.
constexpr int tile_pitch = tile_columns + 1;

struct Taps {
    int radius;
    /// By distance.
    float weights[widest_direct_radius + 1];
};

/// Fills `sums` with the blur of the 8 + 2r values from 0 on. `fetch(first, values)` loads eight of them, or those that
/// are left; `unpack` makes a WeightedSum of one.
template <class Value, class K, class Fetch, class Unpack>
__device__ __forceinline__ void convolve(WeightedSum<K> (&sums)[run], const Taps& taps, float gain, Fetch fetch,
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

template <class K>
__device__ __forceinline__ void blur_column(WeightedSum<K> (&sums)[run], const ImageView& input, int x, int y,
                                            const Taps& taps) {
    const std::byte* column = input.data + sizeof(typename K::Pixel) * x;
    const auto fetch = [&](int first, cuda::Pixels<K>(&pixels)[run]) {
        const int top = y - taps.radius + first;
        if (top >= 0 && top + run <= input.info.height) {
            const std::byte* address = column + top * input.pitch;
#pragma unroll
            for (int i = 0; i < run; ++i, address += input.pitch) {
                if (sizeof(typename K::Pixel) < 16 || first + (i | 1) < run + 2 * taps.radius)
                    pixels[i] = cuda::Pixels<K>::load(address);
            }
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
__global__ void __launch_bounds__(tile_columns)
    fused(cuda::Slice slice, ImageView input, ImageView output, const __grid_constant__ Taps taps,
          Sharpening sharpening, int tile_width, int tile_height) {
    constexpr int plane_size = run * tile_pitch;
    __shared__ float tile[K::planes * plane_size];
    const int left = blockIdx.x * tile_width;
    const int source_x = clamp_index(left - taps.radius + static_cast<int>(threadIdx.x), input.info.width);
    const int width = min(tile_width, output.info.width - left);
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

        // A value is only its address, as shared memory is quick enough to be read when the value is due.
        float* const own = tile + row * tile_pitch + column;
        const auto fetch = [&](int first, const float*(&addresses)[run]) {
#pragma unroll
            for (int i = 0; i < run; ++i) addresses[i] = own + first + i;
        };
        const auto sum_at = [](const float* address) {
            WeightedSum<K> sum;
#pragma unroll
            for (int plane = 0; plane < K::planes; ++plane) sum.planes[plane] = address[plane * plane_size];
            return sum;
        };
        WeightedSum<K> across[run];
        if (column < width) convolve<const float*>(across, taps, 1.F, fetch, sum_at);

        if constexpr (sizeof(typename K::Pixel) < 8) {
            if (column < width)
                store_patch<K, 1, run>([&](int, int i) { return across[i]; }, input, output, left + column, y + row,
                                       sharpening);
        } else {
            // Runs of large pixels lie too far apart for a warp to store them well, so it gets columns again.
            __syncthreads();
#pragma unroll
            for (int i = 0; i < run * K::planes; ++i)
                own[i / run * plane_size + i % run] = across[i % run].planes[i / run];
            __syncthreads();
            if (threadIdx.x < width)
                store_patch<K, run, 1>([&](int i, int) { return sum_at(tile + i * tile_pitch + threadIdx.x); }, input,
                                       output, left + threadIdx.x, y, sharpening);
        }
    }
}

/// Beyond this radius, chunks.cu was measured to be faster.
int widest_tap_by_tap(const ImageInfo& image, const Sharpening& sharpening) {
    if (image.is_gray() || (image.has_alpha && image.depth() != Depth::f32)) return 15;
    return sharpening.on && image.depth() == Depth::f32 && !image.has_alpha ? widest_direct_radius : 20;
}

}  // namespace

void blur(const Job& job, const Sharpening& sharpening) {
    const double sigma = job.step.number("sigma");
    const Bell bell{sigma, taps_of(sigma)};
    if (!blur_reduced(job, sharpening) && !blur_combined(job, bell, sharpening) &&
        !blur_with_matrices(job, bell.taps, sharpening) && !sharpen_with_halves(job, bell.taps, sharpening))
        blur_at_full_size(job, bell, sharpening);
}

void blur_at_full_size(const Job& job, const Bell& bell, const Sharpening& sharpening) {
    Taps taps{radius_of(bell.taps), {}};
    if (taps.radius > widest_tap_by_tap(job.input.info, sharpening)) return blur_in_chunks(job, bell, bell, sharpening);
    std::copy(bell.taps.begin(), bell.taps.end(), taps.weights);

    const ImageInfo& image = job.input.info;
    const int width = (tile_columns - 2 * taps.radius) / run * run;
    const int height = 2 * run;
    const cuda::Grid grid{divide_up(image.width, width), divide_up(image.height, height), dim3(tile_columns),
                          400.0 * (taps.radius + run)};
    visit_kind(image, [&]<class K>(K) {
        job.gpu->launch("gaussian_fused", fused<K>, grid, job.input, job.output, taps, sharpening, width, height);
    });
}

void run_tuned(const Job& job) { blur(job, {}); }

}  // namespace warpshop::filters::gaussian
