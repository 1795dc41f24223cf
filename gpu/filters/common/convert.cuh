#pragma once

#include "gpu/cuda/context.h"

/// For kernels that take only one of gray and RGBA. Each returns the picture itself where it already fits, and
/// otherwise a copy in a scratch slot that no filter uses.
namespace warpshop::filters {

ImageView as_rgba_picture(cuda::Context& gpu, const ImageView& picture);
/// By Rec. 601, dropping alpha.
ImageView as_gray_picture(cuda::Context& gpu, const ImageView& picture);

}  // namespace warpshop::filters
