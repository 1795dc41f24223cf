// One texture fetch does it all: the hardware finds the four neighbours, applies the border and mixes them.
// Its weights have only 8 fractional bits, which is too coarse for anything but 8-bit pictures.

#include "gpu/filters/common/launch_shape.cuh"
#include "gpu/filters/rotate/geometry.h"

namespace warpshop::filters::rotate {
namespace {

template <int Channels>
__global__ void __launch_bounds__(most_threads)
    from_texture(cuda::Slice slice, cudaTextureObject_t texture, ImageView output, Geometry geometry,
                 double2 inverse_size) {
    const int x = thread_x();
    const int y = thread_y(slice);
    if (x >= output.info.width || y >= output.info.height) return;

    // Wrapping needs coordinates that run from 0 to 1 across the picture.
    const float u = (geometry.source_x(x, y) + 0.5) * inverse_size.x;
    const float v = (geometry.source_y(x, y) + 0.5) * inverse_size.y;
    const auto to_byte = [](float fraction) { return static_cast<uint8_t>(fraction * 255.F + 0.5F); };
    if constexpr (Channels == 1) {
        output.row<uint8_t>(y)[x] = to_byte(tex2D<float>(texture, u, v));
    } else {
        const float4 color = tex2D<float4>(texture, u, v);
        output.row<uchar4>(y)[x] = {to_byte(color.x), to_byte(color.y), to_byte(color.z), 255};
    }
}

cudaTextureAddressMode address_mode(Edge edge, Border border) {
    if (is_constant(edge)) return cudaAddressModeBorder;
    return border == Border::wrap ? cudaAddressModeWrap : cudaAddressModeClamp;
}

}  // namespace

void run_texture(const Job& job) {
    const ImageInfo& source = job.input.info;
    const Geometry geometry = geometry_of(job.step, source, job.output.info);
    const auto edge = job.step.choice<Edge>("border");
    const bool nearest = interpolation_of(job.step, geometry) == Interpolation::nearest;
    const cuda::Sampling sampling{.address_x = address_mode(edge, border_in_x(edge)),
                                  .address_y = address_mode(edge, border_in_y(edge)),
                                  .filter = nearest ? cudaFilterModePoint : cudaFilterModeLinear,
                                  .normalized = true};
    job.gpu->launch("rotate_texture", source.is_gray() ? from_texture<1> : from_texture<4>,
                    pixel_grid(job.step, job.output.info), job.gpu->texture(job.input, sampling), job.output, geometry,
                    {1.0 / source.width, 1.0 / source.height});
}

}  // namespace warpshop::filters::rotate
