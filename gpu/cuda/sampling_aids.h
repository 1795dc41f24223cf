#pragma once

#include "gpu/cuda/context.h"

namespace warpshop::cuda {

/// Keeps the device busy for a moment, so that the launches queued behind it start with no gap.
void hold_stream(Context& context);

/// Fills the L2 cache with lines of `filler`. Reading leaves them clean, so the next kernel pays for no write-back.
void flush_cache(Context& context, const std::byte* filler, size_t bytes);

enum class KernelCode { built_in, compiled_by_driver };

/// Throws DeviceError if the program holds no code that the current card runs.
KernelCode require_kernels();

}  // namespace warpshop::cuda
