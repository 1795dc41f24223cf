#pragma once

#include <array>

#include "gpu/core/image.h"
#include "gpu/cuda/handles.h"

namespace warpshop::cuda {

/// Moves pictures across the bus in bands, through two page-locked buffers: this thread fills or empties one while the
/// card moves the other. Threads that each have their own do not wait for each other, as they do inside the driver.
class Staging {
public:
    explicit Staging(cudaStream_t stream) : stream_(stream) {}

    /// Both wait for the copy to end.
    void upload(const ImageView& host, const ImageView& resident);
    void download(const ImageView& resident, const ImageView& host);
    /// Between any two memories, in the stream's order.
    void start_copy(const ImageView& from, const ImageView& to) const;

private:
    struct Stage {
        Buffer memory;
        Event moved;
    };

    /// The rows in a band; 0 where the picture is too small to gain, or a row too long to fit.
    int prepare(const ImageInfo& info);
    void finish() const;

    cudaStream_t stream_;
    std::array<Stage, 2> stages_;
};

}  // namespace warpshop::cuda
