#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "app/batch/picture_job.h"

namespace warpshop {

/// Loads a batch's files on the cores that would be idle while CUDA and nvJPEG start.
class HeadStart {
public:
    /// Gives a loaded job, or throws.
    using Load = std::function<PictureJob(size_t index)>;

    /// Goes from `first` towards `end`, until the jobs hold about `most_bytes`.
    HeadStart(size_t first, size_t end, size_t most_bytes, Load load);

    /// Nothing if that file is still to be loaded, as one that failed is. Asking for one from `first` on ends the
    /// loading. Any thread may ask, once for each index.
    std::optional<PictureJob> take(size_t index);

private:
    void work(const std::stop_token& stop);

    size_t first_;
    size_t most_bytes_;
    Load load_;
    std::vector<std::unique_ptr<PictureJob>> jobs_;
    std::atomic<size_t> next_;
    std::atomic<size_t> held_bytes_ = 0;
    std::once_flag ended_;
    std::vector<std::jthread> threads_;
};

}  // namespace warpshop
