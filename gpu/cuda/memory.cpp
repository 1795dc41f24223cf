#include "gpu/cuda/memory.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/pixel.h"
#include "gpu/cuda/check.h"
#include "gpu/cuda/device.h"

namespace warpshop::cuda {

size_t device_pitch(const ImageInfo& info) {
    // Textures need 32; whole cache lines are faster, but would multiply the size of a narrow picture.
    return round_up(info.row_bytes(), info.row_bytes() < 512 ? std::max(32, 8 * info.pixel_bytes()) : 128);
}

Buffer Memory::allocate(size_t bytes) {
    if (cap_ != 0 && bytes > cap_ - used_) {
        throw OutOfDeviceMemory("the job needs more GPU memory than the cap of " + std::to_string(cap_ >> 20) + " MB");
    }
    void* data = nullptr;
    check(cudaMalloc(&data, bytes), "allocate GPU memory");
    if (data != nullptr) used_ += bytes;
    return {static_cast<std::byte*>(data), [this, bytes](std::byte* owned) {
                report(cudaFree(owned), "free GPU memory");
                used_ -= bytes;
            }};
}

size_t Memory::available_bytes() const {
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "query GPU memory");
    return cap_ == 0 ? free : std::min(free, cap_ - used_);
}

Buffer allocate_mapped(size_t bytes) {
    void* data = nullptr;
    // As after every host buffer, a CPU variant may read a vector past the end.
    constexpr size_t spare = 64;
    check(cudaHostAlloc(&data, bytes + spare, cudaHostAllocMapped | cudaHostAllocPortable),
          "allocate page-locked memory");
    return {static_cast<std::byte*>(data),
            [](std::byte* owned) { report(cudaFreeHost(owned), "free page-locked memory"); }};
}

}  // namespace warpshop::cuda
