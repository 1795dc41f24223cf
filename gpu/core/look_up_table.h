#pragma once

#include <cstddef>
#include <cstdint>

namespace warpshop {

/// Values that never change, and are too many for a kernel's arguments. A GPU keeps its copy from run to run.
struct LookUpTable {
    const float* entries = nullptr;
    size_t count = 0;
    /// Tables with the same one hold the same values.
    uint64_t serial = 0;
};

}  // namespace warpshop
