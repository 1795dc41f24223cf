#pragma once

#include "gpu/core/backend.h"

namespace warpshop::cpu {

/// Runs CPU variants at once, on host memory, and times them by the wall clock.
std::unique_ptr<Backend> open_backend();

}  // namespace warpshop::cpu
