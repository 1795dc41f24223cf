#pragma once

#include "gpu/cuda/module.h"

namespace warpshop::cuda {

/// Runs an order's launches, whose code has the hooks of resources/prelude/watch.h, and gives what those found.
SharedFindings run_watched(Context& context, const Module& module, const sandbox::Order& order, std::byte* base);

}  // namespace warpshop::cuda
