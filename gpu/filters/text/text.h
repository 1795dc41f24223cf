#pragma once

#include "gpu/filters/overlay/overlay.h"

namespace warpshop::filters::text {

/// Where a `text` step's words lie. Throws UsageError.
overlay::Frame frame_of(const Step& step, const ImageInfo& input);

}  // namespace warpshop::filters::text
