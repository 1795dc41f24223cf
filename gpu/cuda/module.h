#pragma once

#include <cuda.h>

#include "gpu/cuda/context.h"

namespace warpshop::cuda {

/// A user's compiled kernels, loaded through the driver: CUDA 12.0's runtime cannot load code.
class Module {
public:
    /// The device must be current. Throws KernelFault.
    explicit Module(const std::string& code);

    /// Throws UsageError if a block does not fit the card. It also loads the kernel, which must not be timed.
    sandbox::KernelFacts prepare(const Context& context, const sandbox::Launch& launch) const;
    /// Queues one of the order's launches. `base` is where its planes' offsets count from.
    void launch(Context& context, const sandbox::Order& order, size_t index, std::byte* base) const;
    /// The address of one of its `__device__` variables.
    void* variable(const char* name) const;

private:
    CUfunction function(const sandbox::Launch& launch) const;

    std::unique_ptr<CUmod_st, void (*)(CUmodule)> module_;
};

/// The order that runs a program on a job, but for the planes' offsets. Throws UsageError if they do not fit together.
sandbox::Order order_for(const Job& job, const sandbox::Program& program);

}  // namespace warpshop::cuda
