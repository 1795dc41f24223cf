#include "gpu/cuda/timeline.h"

#include <utility>

namespace warpshop::cuda {

void Timeline::record_step(const std::function<void()>& queue) {
    steps_.push_back({{Processor::cuda}, events_used_});
    recording_ = true;
    try {
        queue();
    } catch (...) {
        recording_ = false;
        steps_.pop_back();
        throw;
    }
    recording_ = false;
}

void Timeline::record_launch(LaunchTiming launch, const std::function<void()>& queue) {
    if (!recording_) return queue();
    while (events_.size() < events_used_ + 2) events_.push_back(make_event());
    check(cudaEventRecord(events_[events_used_].get(), stream_), "record an event");
    queue();
    check(cudaEventRecord(events_[events_used_ + 1].get(), stream_), "record an event");
    events_used_ += 2;
    steps_.back().timing.launches.push_back(std::move(launch));
}

std::vector<Timing> Timeline::take() {
    events_used_ = 0;
    std::vector<Timing> timings;
    for (auto& [timing, first_event] : std::exchange(steps_, {})) {
        if (first_event) {
            size_t event = *first_event;
            for (LaunchTiming& launch : timing.launches) {
                float elapsed = 0;
                check(cudaEventElapsedTime(&elapsed, events_[event].get(), events_[event + 1].get()), "read an event");
                event += 2;
                launch.milliseconds = elapsed;
                timing.milliseconds += elapsed;
            }
        }
        timings.push_back(std::move(timing));
    }
    return timings;
}

}  // namespace warpshop::cuda
