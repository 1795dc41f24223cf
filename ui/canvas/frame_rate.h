#pragma once

#include <chrono>
#include <deque>

namespace warpshop {

/// Frames a second, over the last second of an unbroken run.
class FrameRate {
public:
    /// Counts a frame. The rate is 0 for the first few after a pause, which may all answer one input.
    double count(std::chrono::steady_clock::time_point now) {
        using namespace std::chrono_literals;
        if (!times_.empty() && now - times_.back() > 500ms) times_.clear();
        times_.push_back(now);
        while (now - times_.front() > 1s) times_.pop_front();
        const std::chrono::duration<double> span = now - times_.front();
        return times_.size() > 3 ? static_cast<double>(times_.size() - 1) / span.count() : 0;
    }

private:
    std::deque<std::chrono::steady_clock::time_point> times_;
};

}  // namespace warpshop
