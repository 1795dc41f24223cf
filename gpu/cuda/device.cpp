#include "gpu/cuda/device.h"

#include "gpu/core/error.h"
#include "gpu/cuda/check.h"

namespace warpshop::cuda {
namespace {

std::string version_text(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

std::string driver_version() {
    int version = 0;
    check(cudaDriverGetVersion(&version), "ask for the driver's version");
    return version == 0 ? "" : version_text(version);
}

std::vector<DeviceInfo> list_devices() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    // CUDA gives the same error for a driver that is missing and for one that is old.
    if (status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary) {
        const std::string driver = status == cudaErrorStubLibrary ? "" : driver_version();
        if (driver.empty()) throw DeviceError("no NVIDIA driver is installed");
        throw DeviceError("the NVIDIA driver is too old: it supports CUDA " + driver +
                          ", and this program needs driver " + (CUDART_VERSION < 13000 ? "525" : "580") + " or newer");
    }
    check(status == cudaSuccess && count == 0 ? cudaErrorNoDevice : status, "list the devices");

    std::vector<DeviceInfo> devices;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp card{};
        check(cudaGetDeviceProperties(&card, index), "query a device");
        devices.push_back({index, card.name, 10 * card.major + card.minor, card.multiProcessorCount,
                           card.totalGlobalMem, card.maxThreadsPerBlock});
    }
    return devices;
}

int built_major_version() { return CUDART_VERSION / 1000; }

std::string build_description() { return "CUDA " + version_text(CUDART_VERSION) + " (" WARPSHOP_ARCHITECTURES ")"; }

}  // namespace warpshop::cuda
