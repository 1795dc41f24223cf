#include "gpu/cuda/check.h"

#include <atomic>
#include <iostream>
#include <string>

#include "gpu/core/error.h"

namespace warpshop::cuda {
namespace {

std::string describe_failure(cudaError_t status, const char* action) {
    switch (status) {
        case cudaErrorNoDevice:
            return "the NVIDIA driver finds no CUDA device";
        case cudaErrorNoKernelImageForDevice:
        case cudaErrorUnsupportedPtxVersion:
            return "this program has no kernels for this card; rebuild it on this machine, or update the driver";
        default:
            return std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status);
    }
}

}  // namespace

void check(cudaError_t status, const char* action) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // A failure that the device survives must not be blamed on a later call.
    if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory(describe_failure(status, action));
    // The launch never began, and the device is as it was.
    if (status == cudaErrorLaunchOutOfResources || status == cudaErrorInvalidConfiguration) {
        throw UsageError(std::string("the launch does not fit this device: ") + cudaGetErrorString(status));
    }
    throw DeviceError(describe_failure(status, action));
}

void report(cudaError_t status, const char* action) noexcept {
    // A lost device fails every release with the same error.
    static std::atomic<cudaError_t> previous = cudaSuccess;
    if (status == cudaSuccess || status == cudaErrorCudartUnloading || previous.exchange(status) == status) return;
    std::cerr << "warpshop: CUDA failed to " << action << ": " << cudaGetErrorString(status) << '\n';
}

}  // namespace warpshop::cuda
