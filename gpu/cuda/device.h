#pragma once

#include "gpu/core/backend.h"

/// The way into CUDA for code that includes none of its headers; absent.cpp answers in a build without it.
namespace warpshop::cuda {

struct DeviceInfo {
    int index = 0;
    std::string name;
    /// 90 for sm_90.
    int architecture = 0;
    int multiprocessors = 0;
    size_t memory_bytes = 0;
    int max_threads_per_block = 0;
};

/// CUDA has no query for it. Of Turing's cards, the GTX 16, the MX and the Quadro T have none.
inline bool card_has_tensor_cores(int architecture, std::string_view name) {
    const auto is_called = [&](std::string_view word) { return name.find(word) != std::string_view::npos; };
    return architecture > 75 || is_called("RTX") || is_called("Tesla");
}

/// Throws DeviceError, with a message of its own for no CUDA build, no driver, an old driver and no device.
std::vector<DeviceInfo> list_devices();
/// Throws DeviceError as above, or if no kernel is built for the card. A `memory_cap` of 0 means none.
std::unique_ptr<Backend> open_backend(int index, size_t memory_cap = 0);

/// Page-locked host memory that kernels read and write in place, outside the memory cap.
Buffer allocate_mapped(size_t bytes);

/// The runtime and architectures built in, such as `CUDA 13.0 (sm_90, PTX compute_75)`.
std::string build_description();
/// 12 or 13; 0 without CUDA.
int built_major_version();
/// The newest CUDA that the driver supports, or nothing without a driver.
std::string driver_version();
/// Why NPP cannot be loaded, or nothing.
std::string npp_problem();

}  // namespace warpshop::cuda
