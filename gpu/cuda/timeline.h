#pragma once

#include <vector>

#include "gpu/core/backend.h"
#include "gpu/cuda/handles.h"

namespace warpshop::cuda {

/// Brackets each launch of a step with its own pair of events, so that no gap between launches is counted.
class Timeline {
public:
    explicit Timeline(cudaStream_t stream) : stream_(stream) {}

    /// Records the launches that `queue` makes as one step; launches at other times are not timed.
    void record_step(const std::function<void()>& queue);
    void record_launch(LaunchTiming launch, const std::function<void()>& queue);
    /// For a step that ran on the CPU.
    void add(Timing timing) { steps_.push_back({std::move(timing), std::nullopt}); }
    /// The step that is being recorded was timed in another process; what it launched here does not count.
    void substitute(Timing timing) { steps_.back() = {std::move(timing), std::nullopt}; }
    /// The stream must have finished.
    std::vector<Timing> take();

private:
    struct PendingStep {
        Timing timing;
        /// Nothing if the timing is complete.
        std::optional<size_t> first_event;
    };

    cudaStream_t stream_;
    std::vector<Event> events_;
    size_t events_used_ = 0;
    std::vector<PendingStep> steps_;
    bool recording_ = false;
};

}  // namespace warpshop::cuda
