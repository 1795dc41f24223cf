#pragma once

#include <stop_token>

#include "gpu/core/image.h"
#include "gpu/core/stack.h"

namespace warpshop {

/// The stack with the Photo panel's exposure, highlights, shadows, whites and blacks set to suit the picture, whatever
/// they were. Throws UsageError or Cancelled.
Stack with_auto_tone(const Image& source, Stack stack, const std::stop_token& stop);

}  // namespace warpshop
