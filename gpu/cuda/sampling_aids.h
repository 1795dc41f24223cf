#pragma once

#include "gpu/cuda/context.h"

namespace warpshop::cuda {

/// Keeps the device busy for a moment, so that the launches queued behind it start with no gap.
void hold_stream(Context& context);

/// Fills the L2 cache with lines of `filler`. Reading leaves them clean, so the next kernel pays for no write-back.
void flush_cache(Context& context, const std::byte* filler, size_t bytes);

/// Throws DeviceError if the program holds no code that this card runs.
void require_kernels(Context& context);

}  // namespace warpshop::cuda
