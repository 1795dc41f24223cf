#pragma once

#include <chrono>

#include "gpu/core/backend.h"

namespace warpshop {

/// A device's clocks over a race.
class ClockLog {
public:
    explicit ClockLog(Backend& backend) : backend_(backend) {}

    /// Does nothing if the last reading is recent.
    void read();
    /// The median reading, throttled if a tenth of the readings were.
    std::optional<Clocks> summary() const;

private:
    Backend& backend_;
    std::chrono::steady_clock::time_point next_reading_;
    std::vector<Clocks> readings_;
};

}  // namespace warpshop
