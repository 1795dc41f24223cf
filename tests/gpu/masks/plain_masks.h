#pragma once

#include "gpu/core/image.h"
#include "gpu/core/step.h"

namespace warpshop::test {

/// A blended step on a source, as docs/masks.md defines it: pixel by pixel, in doubles, from the filter's own result.
Image plain_blend(const Step& step, const Image& input, const Image& filtered);

}  // namespace warpshop::test
