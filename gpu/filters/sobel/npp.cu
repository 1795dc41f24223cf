#include "gpu/cuda/npp.h"
#include "gpu/filters/common/convert.cuh"
#include "gpu/filters/common/tiling.cuh"
#include "gpu/filters/sobel/edges.cuh"
#include "gpu/filters/sobel/sobel.h"

namespace warpshop::filters::sobel {
namespace {

constexpr int columns = 8;

__global__ void add_gradients(cuda::Slice slice, ImageView across, ImageView down, ImageView output, float scale) {
    const auto [x, y] = patch_origin(slice, columns, 1);
    if (x >= output.info.width || y >= output.info.height) return;
    const auto gx = cuda::load_pixels<Pixel<uint16_t, 1>, columns>(across, x, y);
    const auto gy = cuda::load_pixels<Pixel<uint16_t, 1>, columns>(down, x, y);
    cuda::Samples<uint8_t, columns> result;
#pragma unroll
    for (int i = 0; i < columns; ++i) {
        result.set(i, strength<uint8_t>(static_cast<int16_t>(gx[i]), static_cast<int16_t>(gy[i]), scale));
    }
    cuda::store_pixels<Pixel<uint8_t, 1>>(output, x, y, result);
}

}  // namespace

void run_npp(const Job& job) {
    namespace npp = cuda::npp;
    const ImageView gray = as_gray_picture(*job.gpu, job.input);
    const ImageInfo gradient_info{gray.info.width, gray.info.height, PixelFormat::gray16};
    const ImageView across = job.gpu->scratch_image(0, gradient_info);
    const ImageView down = job.gpu->scratch_image(1, gradient_info);
    npp::call_with_border(*job.gpu, "nppiFilterSobelVertBorder_8u16s_C1R", gray, across, npp::mask_3x3);
    npp::call_with_border(*job.gpu, "nppiFilterSobelHorizBorder_8u16s_C1R", gray, down, npp::mask_3x3);
    job.gpu->launch("sobel_add_gradients", add_gradients, patch_grid(gray.info, columns, 1), across, down, job.output,
                    scale_of(job.step));
}

}  // namespace warpshop::filters::sobel
