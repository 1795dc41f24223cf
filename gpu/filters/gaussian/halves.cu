// Sharpens an 8-bit picture with alpha on the tensor cores. Where little around a pixel is opaque, the integers of
// matrices.cu give too coarse a colour. So here a sample is the sum of two half floats, and the sums are floats.
//
// Why it is fast: a warp walks along 8 lines, and loads and splits each pixel once. A product with a band matrix adds
// 8 pixels of each line to all the sums that they reach. Those stay in registers, and each product moves one of them up
// by a place, until it is whole.
//
//     pixels               |new|
//     sums     |whole|  |  |   |  |  |begun|
//
// Memory bounds it, since the floats between the two passes are four times the picture.

#include <cuda_fp16.h>

#include "gpu/cuda/context.h"
#include "gpu/filters/gaussian/blur.cuh"

namespace warpshop::filters::gaussian {
namespace {

using K = Kind<uint8_t, 4>;

/// The lines of a warp, and the pixels of a step.
constexpr int side = 8;
constexpr int warps = 4;
/// A step's pixels are loaded so many steps early. More would take too many registers, so the cache is asked sooner.
constexpr int steps_ahead = 2;
constexpr int steps_announced = 4;
/// Up to here tuned.cu was measured to be faster.
constexpr int widest_tap_by_tap = 11;
/// A wider one goes to combined.cu.
constexpr int widest_radius = 6 * side;

struct Taps {
    /// By distance.
    float at[widest_radius + side];
};

/// Of a lane's two pixels, as the products hold them: two planes at a time.
struct Sums {
    float pairs[2][4] = {};

    __device__ float& at(int pixel, int plane) { return pairs[plane / 2][plane % 2 * 2 + pixel]; }
};

__device__ __forceinline__ uint32_t bits_of(__half2 halves) {
    uint32_t bits;
    memcpy(&bits, &halves, sizeof bits);
    return bits;
}

/// Lane 4g + t holds columns 2t and 2t + 1 of rows g and g + 8, of `left` and of the sums, and those two rows of
/// column g of `right`.
__device__ __forceinline__ void multiply_add(float (&sums)[4], const uint32_t (&left)[2], uint32_t right) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(left[0]), "r"(left[1]), "r"(right));
}

/// Colour times alpha, and alpha, after the first pass. A step of either pass moves one stretch of it.
struct Between {
    float4* data;
    int width;

    __device__ float4& at(int x, unsigned y) const { return data[(size_t{y / side} * width + x) * side + y % side]; }
};

struct AlongRows {
    ImageView input;
    Between between;

    struct Loaded {
        cuda::Pixels<K> pixels[2];

        __device__ float value(int pixel, int plane) const {
            const float alpha = pixels[pixel].level(3);
            return plane == 3 ? alpha : pixels[pixel].product(plane, alpha);
        }
    };

    __device__ int inside(int x) const { return max(0, min(x, input.info.width - 1)); }

    __device__ Loaded load(int y, int x, int /*result_x*/) const {
        return {{cuda::load_pixels<K>(input, inside(x), y), cuda::load_pixels<K>(input, inside(x + 1), y)}};
    }

    __device__ void announce(int y, int x, int /*result_x*/) const { prefetch(input.row<uint32_t>(y) + inside(x)); }

    __device__ void store(int y, int x, Sums sums, const bool (&is_wanted)[2], const Loaded& /*loaded*/) const {
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            if (is_wanted[i]) between.at(x + i, y) = {sums.at(i, 0), sums.at(i, 1), sums.at(i, 2), sums.at(i, 3)};
        }
    }
};

struct DownColumns {
    Between between;
    ImageView input;
    ImageView output;
    Sharpening sharpening;

    struct Loaded {
        cuda::Samples<float, 4> rows[2];
        cuda::Pixels<K, 2> originals;

        __device__ float value(int pixel, int plane) const { return rows[pixel].level(plane); }
    };

    /// With 32 bits of the pitch, an address is one multiply-add.
    __device__ static uint32_t& pixel_of(const ImageView& image, int x, unsigned y) {
        return *reinterpret_cast<uint32_t*>(image.data + sizeof(uint32_t) * x +
                                            size_t{y} * static_cast<unsigned>(image.pitch));
    }

    __device__ int inside(int y) const { return max(0, min(y, input.info.height - 1)); }

    __device__ Loaded load(int x, int y, int result_y) const {
        Loaded loaded;
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            loaded.rows[i] = loaded.rows[i].load(&between.at(x, inside(y + i)));
            loaded.originals.words[i] = pixel_of(input, x, inside(result_y + i));
        }
        return loaded;
    }

    __device__ void announce(int x, int y, int result_y) const {
        prefetch(&between.at(x, inside(y)));
        // Neighbouring columns share a sector, so each asks for one of the two rows.
        prefetch(&pixel_of(input, x, inside(result_y + x % 2)));
    }

    __device__ void store(int x, int y, Sums sums, const bool (&is_wanted)[2], const Loaded& loaded) const {
        cuda::Pixels<K, 2> result = loaded.originals;
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            const float per_alpha = quick_inverse(fmaxf(sums.at(i, 3), 1e-30F));
#pragma unroll
            for (int c = 0; c < 3; ++c)
                result.set_level(4 * i + c, sharpening(loaded.originals.level(4 * i + c), sums.at(i, c) * per_alpha));
        }
        // Both are finished before either branch, so that their instructions mingle with the products.
        asm volatile("" : "+r"(result.words[0]), "+r"(result.words[1]));
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            if (is_wanted[i]) pixel_of(output, x, y + i) = result.words[i];
        }
    }
};

struct Walks {
    int lines;
    int size;
    /// Steps are counted from the whole picture's edge, so that a region adds the same numbers in the same order.
    int first;
    int length;
};

template <int Reach, class Pass>
__global__ void __launch_bounds__(warps* cuda::warp_size, 1)
    walk(cuda::Slice slice, Pass pass, Walks walks, const __grid_constant__ Taps taps) {
    constexpr int count = 2 * Reach / side + 1;
    const int g = threadIdx.x / 4;
    const int t = threadIdx.x % 4;
    const int own_line = (blockIdx.x * warps + threadIdx.y) * side + g;
    const int line = min(own_line, walks.lines - 1);
    const int begin = walks.first + slice.block_y() * walks.length;
    const int end = min(begin + walks.length, walks.size);

    uint32_t weights[count];
#pragma unroll
    for (int i = 0; i < count; ++i) {
        const int distance = side * i - Reach + g - 2 * t;
        weights[i] = bits_of(__floats2half2_rn(taps.at[abs(distance)], taps.at[abs(distance - 1)]));
    }
    // A step is named by its first result.
    const auto load = [&](int step) { return pass.load(line, step + 2 * t + Reach, step + 2 * t); };
    typename Pass::Loaded loaded[steps_ahead];
#pragma unroll
    for (int i = 0; i < steps_ahead; ++i) loaded[i] = load(begin - 2 * Reach + side * i);

    Sums sums[count];
    for (int turn = begin - 2 * Reach; turn < end; turn += side * steps_ahead) {
#pragma unroll
        for (int index = 0; index < steps_ahead; ++index) {
            const int step = turn + side * index;
            const typename Pass::Loaded own = loaded[index];
            uint32_t high[2][2];
            uint32_t low[2][2];
#pragma unroll
            for (int plane = 0; plane < 4; ++plane) {
                const float first = own.value(0, plane);
                const float second = own.value(1, plane);
                const __half2 rounded = __floats2half2_rn(first, second);
                high[plane / 2][plane % 2] = bits_of(rounded);
                low[plane / 2][plane % 2] =
                    bits_of(__floats2half2_rn(first - __low2float(rounded), second - __high2float(rounded)));
            }
            loaded[index] = load(step + side * steps_ahead);
            const int later = step + side * steps_announced + 2 * t;
            pass.announce(line, later + Reach, later);
#pragma unroll
            for (int i = 0; i < count; ++i) {
                sums[i] = i + 1 < count ? sums[i + 1] : Sums{};
#pragma unroll
                for (int pair = 0; pair < 2; ++pair) {
                    multiply_add(sums[i].pairs[pair], low[pair], weights[i]);
                    multiply_add(sums[i].pairs[pair], high[pair], weights[i]);
                }
            }
            const auto is_wanted = [&](int place) { return own_line == line && place >= max(begin, 0) && place < end; };
            const int place = step + 2 * t;
            pass.store(line, place, sums[0], {is_wanted(place), is_wanted(place + 1)}, own);
        }
    }
}

template <class Pass>
void launch_walk(cuda::Context& gpu, const char* name, const Pass& pass, const std::vector<float>& weights, int lines,
                 int size, int origin) {
    const int radius = radius_of(weights);
    const auto kernel = radius <= 32 ? walk<32, Pass> : walk<widest_radius, Pass>;
    Taps taps{};
    std::copy(weights.begin(), weights.end(), taps.at);
    const int strips = divide_up(lines, warps * side);
    const int before = origin % side;
    // Whole waves of long walks, as each begins a window early.
    const int wanted = std::max(1, 2 * gpu.resident_blocks(kernel, warps * cuda::warp_size, 0) / strips);
    const int length = round_up(std::clamp(divide_up(size + before, wanted), 2 * radius, 4096), side * steps_ahead);
    gpu.launch(name, kernel, {strips, divide_up(size + before, length), dim3(cuda::warp_size, warps), 50.0 * length},
               pass, Walks{lines, size, -before, length}, taps);
}

}  // namespace

bool sharpen_with_halves(const Job& job, const std::vector<float>& taps, const Sharpening& sharpening) {
    const ImageInfo& image = job.input.info;
    if (!job.gpu->has_tensor_cores() || image.depth() != Depth::u8 || !image.has_alpha || !sharpening.on) return false;
    if (radius_of(taps) <= widest_tap_by_tap || radius_of(taps) > widest_radius) return false;
    const size_t bytes = sizeof(float4) * image.width * round_up(image.height, side);
    const Between between{reinterpret_cast<float4*>(job.gpu->scratch(0, bytes)), image.width};
    launch_walk(*job.gpu, "gaussian_across", AlongRows{job.input, between}, taps, image.height, image.width, job.left);
    launch_walk(*job.gpu, "gaussian_down", DownColumns{between, job.input, job.output, sharpening}, taps, image.width,
                image.height, job.top);
    return true;
}

}  // namespace warpshop::filters::gaussian
