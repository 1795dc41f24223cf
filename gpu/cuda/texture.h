#pragma once

#include <cuda_runtime_api.h>

#include "gpu/core/image_view.h"

namespace warpshop::cuda {

struct Sampling {
    cudaTextureAddressMode address_x = cudaAddressModeClamp;
    cudaTextureAddressMode address_y = cudaAddressModeClamp;
    cudaTextureFilterMode filter = cudaFilterModePoint;
    /// Coordinates and samples both run from 0 to 1, as wrapping and linear filtering require.
    bool normalized = false;

    friend bool operator==(const Sampling&, const Sampling&) = default;
};

/// A texture object over pixels that stay where they are.
class Texture {
public:
    Texture(const ImageView& image, const Sampling& sampling);
    ~Texture();
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;

    cudaTextureObject_t handle() const { return handle_; }
    bool shows(const ImageView& image, const Sampling& sampling) const {
        return image.data == image_.data && image.pitch == image_.pitch && image.info == image_.info &&
               sampling == sampling_;
    }

private:
    ImageView image_;
    Sampling sampling_;
    cudaTextureObject_t handle_ = 0;
};

}  // namespace warpshop::cuda
