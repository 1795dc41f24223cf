#pragma once

#include <atomic>
#include <cstdint>

namespace warpshop {

/// Never 0, and never the same twice.
inline uint64_t next_serial() {
    static std::atomic<uint64_t> last = 0;
    return ++last;
}

}  // namespace warpshop
