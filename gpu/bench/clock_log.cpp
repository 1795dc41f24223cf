#include "gpu/bench/clock_log.h"

#include <algorithm>

namespace warpshop {

void ClockLog::read() {
    if (std::chrono::steady_clock::now() < next_reading_) return;
    if (const std::optional<Clocks> clocks = backend_.clocks()) readings_.push_back(*clocks);
    next_reading_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(25);
}

std::optional<Clocks> ClockLog::summary() const {
    if (readings_.empty()) return std::nullopt;
    std::vector<Clocks> sorted = readings_;
    std::ranges::sort(sorted, {}, &Clocks::multiprocessor_mhz);
    Clocks median = sorted[sorted.size() / 2];
    median.throttled = 10 * std::ranges::count_if(sorted, &Clocks::throttled) >= std::ssize(sorted);
    return median;
}

}  // namespace warpshop
