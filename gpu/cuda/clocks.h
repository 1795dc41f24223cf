#pragma once

#include "gpu/core/backend.h"

namespace warpshop::cuda {

/// Through NVML, which comes with the driver. Nothing where it does not answer.
std::optional<Clocks> read_clocks(int device);

}  // namespace warpshop::cuda
