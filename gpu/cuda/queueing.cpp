#include "gpu/cuda/queueing.h"

#include <bit>

#include "gpu/core/error.h"
#include "gpu/cuda/context.h"

namespace warpshop::cuda {

Turns::Turns(Context& context) : context_(context), event_(make_event(cudaEventDisableTiming)) {}

void Turns::take(std::optional<uintptr_t> stream, const std::function<void()>& queue) {
    auto* const callers = std::bit_cast<cudaStream_t>(stream.value_or(0));
    const auto order = [this](cudaStream_t first, cudaStream_t second) {
        check(cudaEventRecord(event_.get(), first), "record an event");
        check(cudaStreamWaitEvent(second, event_.get()), "order two streams");
    };
    const auto hand_back = [&] { stream ? order(context_.stream(), callers) : context_.synchronize(); };
    if (stream) order(callers, context_.stream());
    try {
        queue();
    } catch (...) {
        // What was started may still be reading the caller's memory.
        hand_back();
        throw;
    }
    hand_back();
}

bool Turns::has_finished() const {
    const cudaError_t status = cudaEventQuery(event_.get());
    if (status != cudaErrorNotReady) check(status, "query an event");
    return status == cudaSuccess;
}

void refuse_capture(uintptr_t stream) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(std::bit_cast<cudaStream_t>(stream), &capture), "query a stream");
    if (capture != cudaStreamCaptureStatusNone) throw UsageError("filters cannot be captured in a CUDA graph");
}

SelectedDevice::SelectedDevice(int device) {
    check(cudaGetDevice(&former_), "query the device");
    check(cudaSetDevice(device), "select the device");
}

SelectedDevice::~SelectedDevice() { report(cudaSetDevice(former_), "select the device"); }

}  // namespace warpshop::cuda
