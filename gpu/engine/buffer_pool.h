#pragma once

#include "gpu/core/backend.h"

namespace warpshop {

/// Recycles a backend's buffers. One is idle once its last holder has let go of it.
class BufferPool {
public:
    struct Storage {
        Buffer buffer;
        size_t capacity = 0;
    };

    /// It keeps idle buffers only while all of them together stay within `budget` bytes.
    BufferPool(Backend& backend, size_t budget) : backend_(backend), budget_(budget) {}

    /// While the budget is short it calls `release_one`, which says whether it let go of a buffer.
    std::shared_ptr<Storage> acquire(size_t bytes, const std::function<bool()>& release_one);
    size_t held_bytes() const;

private:
    std::shared_ptr<Storage> find_idle(size_t bytes) const;
    size_t busy_bytes() const;
    bool free_largest_idle(size_t below);

    Backend& backend_;
    size_t budget_;
    std::vector<std::shared_ptr<Storage>> buffers_;
};

}  // namespace warpshop
