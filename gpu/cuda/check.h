#pragma once

#include <cuda_runtime_api.h>

namespace warpshop::cuda {

/// Throws OutOfDeviceMemory or DeviceError, naming `action`, or UsageError for a launch that does not fit.
void check(cudaError_t status, const char* action);

/// For destructors, which cannot throw: writes a failure to standard error, once for each kind in a row.
void report(cudaError_t status, const char* action) noexcept;

}  // namespace warpshop::cuda
