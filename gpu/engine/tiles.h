#pragma once

#include "gpu/core/backend.h"

namespace warpshop {

/// Keeps pictures in host memory and passes them through a device that cannot hold them, with the same bytes as
/// the device gives for a whole picture. A step with a halo runs in tiles, and any other reads and writes mapped host
/// memory. What fits neither way runs on the CPU, and its Timing says so. Both backends must outlive this one.
std::unique_ptr<Backend> open_tiled_backend(Backend& device, Backend& cpu);

}  // namespace warpshop
