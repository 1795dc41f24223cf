// nvJPEG has three samples a pixel where Warpshop has four, so a kernel repacks them on either side of it.

#include "gpu/core/pixel.h"
#include "gpu/cuda/context.h"
#include "gpu/cuda/jpeg.h"
#include "gpu/cuda/jpeg_codec.h"

namespace warpshop::cuda {
namespace {

using Rgba = Pixel<uint8_t, 4>;

/// Nearly square, so that the cache serves a turned picture's columns.
constexpr dim3 block(32, 8);

__global__ void unpack_upright(Slice slice, ImageView packed, Turn turn, ImageView upright) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = slice.block_y() * blockDim.y + threadIdx.y;
    if (x >= upright.info.width || y >= upright.info.height) return;
    const int across = turn.swaps_axes ? y : x;
    const int down = turn.swaps_axes ? x : y;
    const int column = turn.from_right ? packed.info.width - 1 - across : across;
    const uint8_t* row = packed.row<uint8_t>(turn.from_bottom ? packed.info.height - 1 - down : down);
    if (upright.info.is_gray()) {
        upright.row<uint8_t>(y)[x] = row[column];
    } else {
        upright.row<Rgba>(y)[x] = {{row[3 * column], row[3 * column + 1], row[3 * column + 2], 255}};
    }
}

__global__ void pack(Slice slice, ImageView picture, ImageView packed) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = slice.block_y() * blockDim.y + threadIdx.y;
    if (x >= picture.info.width || y >= picture.info.height) return;
    const Rgba pixel = picture.row<Rgba>(y)[x];
    for (int c = 0; c < 3; ++c) packed.row<uint8_t>(y)[3 * x + c] = pixel.c[c];
}

template <class Kernel, class... Arguments>
void run_for_each_pixel(Context& gpu, const ImageInfo& info, Kernel kernel, Arguments... arguments) {
    const Grid grid{divide_up<int>(info.width, block.x), divide_up<int>(info.height, block.y), block, 50};
    gpu.launch("repack", kernel, grid, arguments...);
}

}  // namespace

bool decode_jpeg(Context& gpu, std::span<const std::byte> file, Turn turn, const ImageView& upright) {
    const ImageInfo& info = upright.info;
    const ImageView packed = gpu.scratch_image(0, turn.swaps_axes ? with_size(info, info.height, info.width) : info);
    const bool decoded = gpu.jpeg_codec().decode(file, packed);
    if (decoded) run_for_each_pixel(gpu, info, unpack_upright, packed, turn, upright);
    gpu.jpeg_codec().wait();
    return decoded;
}

std::vector<std::byte> encode_jpeg(Context& gpu, const ImageView& picture, JpegSettings settings) {
    if (picture.info.is_gray()) return gpu.jpeg_codec().encode(picture, settings);
    const ImageView packed = gpu.scratch_image(0, picture.info);
    run_for_each_pixel(gpu, picture.info, pack, picture, packed);
    return gpu.jpeg_codec().encode(packed, settings);
}

}  // namespace warpshop::cuda
