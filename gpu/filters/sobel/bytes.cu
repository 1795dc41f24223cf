// Why it is fast: an 8-bit gray result leaves time for only about twenty instructions a pixel. So the gradients are
// taken two pixels at a time in half precision, which is exact here: no sum passes 2040. As in tuned.cu, a thread makes
// a patch and starts all its loads at once. A colour pixel becomes its luma in three instructions.
//
//     before   middle: one wide load   after
//       b   |  m m m m m m m m      |    a      a thread loads 6 such lines, and writes the 4 inner middles
//              0   2                            pixels 0 and 2 share a register, and so do 1 and 3
//
// It relies on denormals twice: in `luma_of`, and in `as_halves`.

#include <cuda_fp16.h>

#include "gpu/filters/common/tiling.cuh"
#include "gpu/filters/sobel/edges.cuh"

namespace warpshop::filters::sobel {
namespace {

using enum cuda::Byte;
using Gray8 = Pixel<uint8_t, 1>;
using Rgba8 = Pixel<uint8_t, 4>;

/// With 8 blocks a multiprocessor, a thread has 64 registers: enough for its lines.
constexpr int threads = 128;
/// A load of 8 bytes for gray, and of 16 for colour.
template <class P>
constexpr int columns = sizeof(P) == 1 ? 8 : 4;
/// More rows would load fewer lines twice, but need more registers.
constexpr int rows = 4;

__device__ __forceinline__ uint32_t luma_of(uint32_t pixel) {
    constexpr grayscale::Luma luma{};
    const uint32_t thousandths =
        __dp2a_hi(luma.blue / 10, pixel, __dp2a_lo(luma.red / 10 | luma.green / 10 << 16, pixel, 500U));
    // A small integer is also a denormal float, which rounds to whole units. 0.001F is just above a thousandth.
    return __float_as_uint(__fmul_rd(__uint_as_float(thousandths), 0.001F));
}

/// A thread's columns in one row, with the pixel before and the pixel after them.
template <class P>
struct Line {
    cuda::Pixels<P, columns<P>> middle;
    cuda::Pixels<P> before;
    cuda::Pixels<P> after;

    /// Pixels `first` and `first + 2` as gray, each in its half of a word.
    __device__ uint32_t pair(int first) const {
        if constexpr (sizeof(P) == 1) {
            // A single pixel's second byte, a1, is zero.
            if (first < 0) return cuda::pick_bytes(before.words[0], middle.words[0], a0, a1, b1, a1);
            if (first + 2 == columns<P>)
                return cuda::pick_bytes(after.words[0], middle.words[first / 4], b2, a1, a0, a1);
            if (first % 4 < 2) return cuda::alternate_bytes(middle.words[first / 4], first % 2);
            return cuda::inner_halves(cuda::alternate_bytes(middle.words[first / 4], first % 2),
                                      cuda::alternate_bytes(middle.words[first / 4 + 1], first % 2));
        } else {
            const auto at = [&](int i) {
                return i < 0 ? before.words[0] : i < columns<P> ? middle.words[i] : after.words[0];
            };
            return cuda::low_halves(luma_of(at(first)), luma_of(at(first + 2)));
        }
    }
};

template <class P>
__device__ __forceinline__ void load_lines(Line<P> (&lines)[rows + 2], const ImageView& image, int x, int y) {
    const auto address = [&](int row) { return image.row<P>(max(0, min(y + row - 1, image.info.height - 1))) + x; };
    const int remaining = image.info.width - x;
#pragma unroll
    for (int row = 0; row < rows + 2; ++row) {
        // A device row is padded to a whole number of patches.
        lines[row].middle = cuda::Pixels<P, columns<P>>::load(address(row));
        if (x > 0) lines[row].before = cuda::Pixels<P>::load(address(row) - 1);
        if (remaining > columns<P>) lines[row].after = cuda::Pixels<P>::load(address(row) + columns<P>);
    }
    if (x == 0) {
#pragma unroll
        for (Line<P>& line : lines) cuda::set_pixel(line.before, 0, cuda::get_pixel<P>(line.middle, 0));
    }
    if (remaining <= columns<P>) {
#pragma unroll
        for (int row = 0; row < rows + 2; ++row) {
            lines[row].after = cuda::Pixels<P>::load(address(row) + remaining - 1);
#pragma unroll
            for (int i = 1; i < columns<P>; ++i) {
                if (i == remaining) lines[row].middle.place(i * P::channels, lines[row].after);
            }
        }
    }
}

/// The bit patterns 0 to 2047 are the halves n / 2^24, half of them denormal, so a byte widened with zeros is already a
/// number.
__device__ __forceinline__ half2 as_halves(uint32_t bits) { return reinterpret_cast<const half2&>(bits); }
__device__ __forceinline__ uint32_t as_bits(half2 halves) { return reinterpret_cast<const uint32_t&>(halves); }

/// The horizontal halves of both gradients, for pixels `first` and `first + 2`.
struct RowSums {
    half2 slope;
    half2 blur;

    template <class P>
    __device__ RowSums(const Line<P>& line, int first) {
        const half2 left = as_halves(line.pair(first - 1));
        const half2 right = as_halves(line.pair(first + 1));
        slope = right - left;
        blur = __hfma2(as_halves(line.pair(first)), __float2half2_rn(2), left + right);
    }
};

/// Two sums in, two bytes out, each in its half of the word.
template <bool Scaled>
__device__ __forceinline__ uint32_t saturate_pair(uint32_t sums, float scale) {
    if constexpr (!Scaled) return __vminu2(sums, 0x00FF00FF);
    const auto scaled = [&](int half) {
        const float biased = __uint_as_float(cuda::half_into(sums, half, cuda::two_to_the_23));
        // Taking off the bias inside the multiply-add leaves the float product, rounded once.
        return __float_as_uint(__fadd_rd(fminf(fmaf(biased, scale, -0x1p23F * scale), 255.F), 0x1p23F));
    };
    return cuda::low_halves(scaled(0), scaled(1));
}

template <class P, bool Scaled>
__global__ void __launch_bounds__(threads, 8)
    byte_patches(cuda::Slice slice, ImageView input, ImageView output, float scale) {
    const auto [x, y] = patch_origin(slice, columns<P>, rows);
    if (x >= output.info.width || y >= output.info.height) return;
    Line<P> lines[rows + 2];
    load_lines(lines, input, x, y);

#pragma unroll
    for (int row = 0; row < rows; ++row) {
        cuda::Pixels<Gray8, columns<P>> results;
#pragma unroll
        for (int word = 0; word < results.word_count; ++word) {
            uint32_t pairs[2];
#pragma unroll
            for (int i = 0; i < 2; ++i) {
                const RowSums above(lines[row], 4 * word + i);
                const RowSums level(lines[row + 1], 4 * word + i);
                const RowSums below(lines[row + 2], 4 * word + i);
                const half2 across = __hfma2(level.slope, __float2half2_rn(2), above.slope + below.slope);
                pairs[i] = saturate_pair<Scaled>(as_bits(__habs2(across) + __habs2(below.blur - above.blur)), scale);
            }
            results.words[word] = cuda::pick_bytes(pairs[0], pairs[1], a0, b0, a2, b2);
        }
        if (y + row < output.info.height) cuda::store_pixels<Gray8>(output, x, y + row, results);
    }
}

template <class P>
void launch_patches(const Job& job) {
    const float scale = scale_of(job.step);
    job.gpu->launch("sobel_bytes", scale == 1 ? byte_patches<P, false> : byte_patches<P, true>,
                    patch_grid(job.output.info, columns<P>, rows, cuda::warp_size, threads), job.input, job.output,
                    scale);
}

}  // namespace

void find_gray8_edges(const Job& job) {
    job.input.info.is_gray() ? launch_patches<Gray8>(job) : launch_patches<Rgba8>(job);
}

}  // namespace warpshop::filters::sobel
