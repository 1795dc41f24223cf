// Where the array's rows are dense and aligned, a thread moves 16 bytes of the engine's picture as one vector, and the
// array's as whole words, whether the channels are interleaved or in planes. Elsewhere, neighbouring threads move
// neighbouring pixels, sample by sample.
#include <cstring>

#include "gpu/arrays/strided.h"
#include "gpu/core/pixel.h"
#include "gpu/cuda/context.h"

namespace warpshop::arrays {
namespace {

constexpr int block_columns = 32;
constexpr int block_rows = 8;

enum class Access { samples, interleaved_words, planar_words };

template <class K>
struct Bundle {
    using Sample = typename K::Sample;
    static constexpr int pixels = 16 / sizeof(typename K::Pixel);
    static constexpr int words = pixels * K::planes * sizeof(Sample) / 4;

    /// Which of the array's samples fill the words, in their order.
    template <Access How>
    static __device__ constexpr int place(int pixel, int channel) {
        return How == Access::planar_words ? channel * pixels + pixel : pixel * K::planes + channel;
    }
};

template <class K, Access How>
__device__ uint32_t* word_of(const Strided& array, int x, int y, int word) {
    auto* first = array.pixel<typename K::Sample>(x, y);
    return How == Access::planar_words ? reinterpret_cast<uint32_t*>(first + word * array.channel_stride)
                                       : reinterpret_cast<uint32_t*>(first) + word;
}

template <class K, Access How>
__device__ void read_words(const Strided& array, const ImageView& picture, int x, int y) {
    using B = Bundle<K>;
    using Sample = typename K::Sample;
    uint32_t words[B::words];
#pragma unroll
    for (int word = 0; word < B::words; ++word) words[word] = __ldg(word_of<K, How>(array, x, y, word));
    Sample given[B::pixels * K::planes];
    memcpy(given, words, sizeof given);

    Sample made[B::pixels * K::channels];
#pragma unroll
    for (int index = 0; index < B::pixels * K::channels; ++index) {
        const int channel = index % K::channels;
        made[index] = channel < K::planes ? given[B::template place<How>(index / K::channels, channel)]
                                          : static_cast<Sample>(full_scale<Sample>);
    }
    uint4 vector;
    memcpy(&vector, made, sizeof vector);
    picture.row<uint4>(y)[x / B::pixels] = vector;
}

/// All threads of a warp call it together.
template <class K, Access How>
__device__ void write_words(const Strided& array, const ImageView& picture, int x, int y) {
    using B = Bundle<K>;
    const uint4 vector = picture.row<uint4>(y)[x / B::pixels];
    typename K::Sample made[B::pixels * K::channels];
    memcpy(made, &vector, sizeof made);

    typename K::Sample wanted[B::pixels * K::planes];
#pragma unroll
    for (int index = 0; index < B::pixels * K::planes; ++index) {
        const int pixel = index / K::planes;
        wanted[B::template place<How>(pixel, index % K::planes)] = made[pixel * K::channels + index % K::planes];
    }
    uint32_t words[B::words];
    memcpy(words, wanted, sizeof words);
    if constexpr (How == Access::planar_words) {
#pragma unroll
        for (int word = 0; word < B::words; ++word) *word_of<K, How>(array, x, y, word) = words[word];
    } else {
        // The warp deals its words out again, so that each store fills whole sectors.
        __shared__ uint32_t rows[block_rows][block_columns * B::words];
        uint32_t* row = rows[threadIdx.y];
        const int lane = static_cast<int>(threadIdx.x);
#pragma unroll
        for (int word = 0; word < B::words; ++word) row[lane * B::words + word] = words[word];
        __syncwarp();
#pragma unroll
        for (int word = 0; word < B::words; ++word) {
            const int index = word * block_columns + lane;
            *word_of<K, How>(array, x - lane * B::pixels, y, index) = row[index];
        }
    }
}

template <class K, bool Reads>
__device__ void copy_samples(const Strided& array, const ImageView& picture, int first, int y) {
    using Sample = typename K::Sample;
    auto* row = picture.row<typename K::Pixel>(y);
    // All loads come first, so that they are under way together.
    typename K::Pixel pixels[Bundle<K>::pixels];
#pragma unroll
    for (int index = 0; index < Bundle<K>::pixels; ++index) {
        const int x = min(first + index * block_columns, picture.info.width - 1);
        if constexpr (Reads) {
#pragma unroll
            for (int channel = 0; channel < K::channels; ++channel) {
                pixels[index].c[channel] = channel < K::planes
                                               ? __ldg(array.pixel<Sample>(x, y) + channel * array.channel_stride)
                                               : static_cast<Sample>(full_scale<Sample>);
            }
        } else {
            pixels[index] = row[x];
        }
    }
#pragma unroll
    for (int index = 0; index < Bundle<K>::pixels; ++index) {
        const int x = first + index * block_columns;
        if (x >= picture.info.width) break;
        if constexpr (Reads) {
            row[x] = pixels[index];
        } else {
#pragma unroll
            for (int channel = 0; channel < K::planes; ++channel)
                array.pixel<Sample>(x, y)[channel * array.channel_stride] = pixels[index].c[channel];
        }
    }
}

template <class K, bool Reads, Access How>
__global__ void copy_array(cuda::Slice slice, Strided array, ImageView picture) {
    constexpr int warp_pixels = block_columns * Bundle<K>::pixels;
    const int left = static_cast<int>(blockIdx.x) * warp_pixels;
    const int lane = static_cast<int>(threadIdx.x);
    const int y = slice.block_y() * block_rows + static_cast<int>(threadIdx.y);
    if (y >= picture.info.height) return;
    if constexpr (How != Access::samples) {
        if (left + warp_pixels <= picture.info.width) {
            const int x = left + lane * Bundle<K>::pixels;
            return Reads ? read_words<K, How>(array, picture, x, y) : write_words<K, How>(array, picture, x, y);
        }
    }
    copy_samples<K, Reads>(array, picture, left + lane, y);
}

template <class K>
Access access_to(const Strided& array) {
    const auto is_whole_words = [](ptrdiff_t samples) { return samples * sizeof(typename K::Sample) % 4 == 0; };
    if (reinterpret_cast<uintptr_t>(array.data) % 4 != 0 || !is_whole_words(array.row_stride)) return Access::samples;
    if (array.column_stride == K::planes && (K::planes == 1 || array.channel_stride == 1))
        return Access::interleaved_words;
    return array.column_stride == 1 && is_whole_words(array.channel_stride) ? Access::planar_words : Access::samples;
}

template <bool Reads>
void launch_copy(cuda::Context& gpu, const Strided& array, const ImageView& picture) {
    visit_kind(picture.info, [&]<class K>(K) {
        const Access access = access_to<K>(array);
        auto kernel = copy_array<K, Reads, Access::samples>;
        if (access == Access::interleaved_words) kernel = copy_array<K, Reads, Access::interleaved_words>;
        if constexpr (K::planes > 1) {
            if (access == Access::planar_words) kernel = copy_array<K, Reads, Access::planar_words>;
        }
        const cuda::Grid grid(divide_up(picture.info.width, block_columns * Bundle<K>::pixels),
                              divide_up(picture.info.height, block_rows), dim3(block_columns, block_rows), 100);
        gpu.launch(Reads ? "read_array" : "write_array", kernel, grid, array, picture);
    });
}

}  // namespace

void read_on_gpu(cuda::Context& gpu, const Strided& array, const ImageView& picture) {
    launch_copy<true>(gpu, array, picture);
}

void write_on_gpu(cuda::Context& gpu, const ImageView& picture, const Strided& array) {
    launch_copy<false>(gpu, array, picture);
}

}  // namespace warpshop::arrays
