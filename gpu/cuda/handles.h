#pragma once

#include <memory>

#include "gpu/cuda/check.h"

namespace warpshop::cuda {

struct HandleDeleter {
    void operator()(cudaStream_t stream) const { report(cudaStreamDestroy(stream), "destroy a stream"); }
    void operator()(cudaEvent_t event) const { report(cudaEventDestroy(event), "destroy an event"); }
};

using Stream = std::unique_ptr<CUstream_st, HandleDeleter>;
using Event = std::unique_ptr<CUevent_st, HandleDeleter>;

inline Stream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    return Stream(stream);
}

inline Event make_event(unsigned flags = cudaEventDefault) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, flags), "create an event");
    return Event(event);
}

}  // namespace warpshop::cuda
