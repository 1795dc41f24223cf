#pragma once

#include <cstddef>
#include <string_view>

namespace warpshop {

/// Where a job is to run.
struct DeviceChoice {
    enum class Kind { automatic, cpu, cuda };

    Kind kind = Kind::automatic;
    int index = 0;
    /// Bytes of GPU memory; 0 for no cap.
    size_t memory_cap = 0;
};

/// Reads `auto`, `cpu`, `cuda` or `cuda:N`. Throws UsageError.
DeviceChoice parse_device_choice(std::string_view text);

}  // namespace warpshop
