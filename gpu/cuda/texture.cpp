#include "gpu/cuda/texture.h"

#include "gpu/cuda/check.h"

namespace warpshop::cuda {

Texture::Texture(const ImageView& image, const Sampling& sampling) : image_(image), sampling_(sampling) {
    const int bits = 8 * image.info.sample_bytes();
    const int other_bits = image.info.is_gray() ? 0 : bits;
    const auto kind = image.info.depth() == Depth::f32 ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned;

    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.devPtr = image.data;
    resource.res.pitch2D.desc = {bits, other_bits, other_bits, other_bits, kind};
    resource.res.pitch2D.width = image.info.width;
    resource.res.pitch2D.height = image.info.height;
    resource.res.pitch2D.pitchInBytes = image.pitch;

    cudaTextureDesc description{};
    description.addressMode[0] = sampling.address_x;
    description.addressMode[1] = sampling.address_y;
    description.filterMode = sampling.filter;
    description.normalizedCoords = sampling.normalized ? 1 : 0;
    description.readMode = sampling.normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    check(cudaCreateTextureObject(&handle_, &resource, &description, nullptr), "create a texture");
}

Texture::~Texture() { report(cudaDestroyTextureObject(handle_), "destroy a texture"); }

}  // namespace warpshop::cuda
