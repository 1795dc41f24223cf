#pragma once

#include "gpu/cuda/context.h"

namespace warpshop::cuda {

/// An OpenGL buffer registered with CUDA. Its OpenGL context must be current whenever it is made, used or freed.
class GlBuffer {
public:
    /// Throws InteropError, with the reason, if OpenGL draws on another device or refuses.
    GlBuffer(Context& gpu, unsigned buffer);

    /// Maps the buffer while `queue` starts the work that fills its first `bytes`. OpenGL calls made afterwards wait
    /// for that work. Throws InteropError if it cannot be mapped.
    void write(size_t bytes, const std::function<void(std::byte*)>& queue);

private:
    struct Unregister {
        void operator()(cudaGraphicsResource_t resource) const;
    };

    Context& gpu_;
    std::unique_ptr<cudaGraphicsResource, Unregister> resource_;
};

}  // namespace warpshop::cuda
