#include "app/batch/head_start.h"

#include <tbb/info.h>

namespace warpshop {

HeadStart::HeadStart(size_t first, size_t end, size_t most_bytes, Load load)
    : first_(first), most_bytes_(most_bytes), load_(std::move(load)), jobs_(end), next_(first) {
    // One core is left for the start itself.
    for (int core = 1; first < end && core < tbb::info::default_concurrency(); ++core)
        threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

std::optional<PictureJob> HeadStart::take(size_t index) {
    if (index < first_ || index >= jobs_.size()) return std::nullopt;
    std::call_once(ended_, [this] {
        for (std::jthread& thread : threads_) thread.request_stop();
        threads_.clear();
    });
    const std::unique_ptr<PictureJob> job = std::move(jobs_[index]);
    return job ? std::optional(std::move(*job)) : std::nullopt;
}

void HeadStart::work(const std::stop_token& stop) {
    for (size_t index = next_++; index < jobs_.size() && held_bytes_ < most_bytes_ && !stop.stop_requested();
         index = next_++) {
        try {
            jobs_[index] = std::make_unique<PictureJob>(load_(index));
            held_bytes_ += jobs_[index]->held_bytes();
        } catch (const std::exception&) {
            continue;  // The file is reported when its turn comes.
        }
    }
}

}  // namespace warpshop
