#pragma once

#include <memory>

#include "gpu/cuda/context.h"

namespace warpshop::cuda {

/// cuBLAS on a context's stream. It is loaded at run time, and is no build dependency.
class Cublas {
public:
    /// Matrices by rows, each `step` floats after the last.
    struct Batch {
        float* data;
        int stride;
        int64_t step;
    };
    struct Product {
        Batch left;
        Batch right;
        bool transposes_right;
        Batch out;
        int rows;
        int columns;
        int depth;
        int count;
        /// To what `out` holds.
        bool adds;
    };

    /// Throws DeviceError, also if it is not installed.
    explicit Cublas(const Context& gpu);

    void multiply(const Product& product) const;

private:
    std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace warpshop::cuda
