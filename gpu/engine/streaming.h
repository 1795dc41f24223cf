#pragma once

#include "gpu/core/backend.h"

namespace warpshop {

/// Keeps pictures in host memory, and takes each job's to a device that cannot hold them all. A job that is too large
/// for it reads and writes mapped host memory. What fits neither way runs on the CPU, and its Timing says so. Both
/// backends must outlive this one.
std::unique_ptr<Backend> open_streaming_backend(Backend& device, Backend& cpu);

}  // namespace warpshop
