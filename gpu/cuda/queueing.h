#pragma once

#include "gpu/core/backend.h"

struct CUevent_st;

/// For work among another library's, on its memory and in the order of its streams. Only builds with CUDA have this.
namespace warpshop::cuda {

/// A backend that only queues its work: it times nothing, and neither `finish` nor its buffers wait for the device.
std::unique_ptr<Backend> open_queueing_backend(int index, size_t memory_cap);

/// Lets a context's stream take turns with those of callers.
class Turns {
public:
    explicit Turns(Context& context);

    /// What `queue` starts runs after all that is on `stream` now, and before all that comes later. With no stream,
    /// this waits for it. The context's device must be selected.
    void take(std::optional<uintptr_t> stream, const std::function<void()>& queue);
    bool has_finished() const;

private:
    Context& context_;
    std::shared_ptr<CUevent_st> event_;
};

/// Throws UsageError if the stream is being captured in a graph, which would outlive the buffers that it names.
void refuse_capture(uintptr_t stream);

/// The calling thread's device, until it gets its former one back.
class SelectedDevice {
public:
    explicit SelectedDevice(int device);
    ~SelectedDevice();
    SelectedDevice(const SelectedDevice&) = delete;
    SelectedDevice& operator=(const SelectedDevice&) = delete;

private:
    int former_ = 0;
};

}  // namespace warpshop::cuda
