#pragma once

#include "gpu/core/image.h"

namespace warpshop::cuda {

/// Rows on the device are padded to whole groups of 8 pixels and of 32 bytes, which a kernel may read and write.
size_t device_pitch(const ImageInfo& info);

/// Device memory, counted against a cap. It outlives its buffers.
class Memory {
public:
    /// A cap of 0 means none.
    explicit Memory(size_t cap) : cap_(cap) {}
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    /// Throws OutOfDeviceMemory.
    Buffer allocate(size_t bytes);
    size_t available_bytes() const;

private:
    size_t cap_;
    size_t used_ = 0;
};

}  // namespace warpshop::cuda
