#pragma once

#include "gpu/core/stack.h"

namespace warpshop {

/// Whether the CPU would finish `pictures` such jobs before CUDA had started and moved the pixels, judged by timing
/// the steps on a small patch. False if a step names a CUDA variant. Throws Cancelled.
bool cpu_is_sooner(const ImageInfo& source, const Stack& stack, size_t pictures = 1, const std::stop_token& stop = {});

}  // namespace warpshop
