#include "gpu/engine/buffer_pool.h"

#include <algorithm>

namespace warpshop {
namespace {

size_t idle_bytes(const std::shared_ptr<BufferPool::Storage>& storage) {
    return storage.use_count() == 1 ? storage->capacity : 0;
}

}  // namespace

std::shared_ptr<BufferPool::Storage> BufferPool::acquire(size_t bytes, const std::function<bool()>& release_one) {
    do {
        if (auto idle = find_idle(bytes)) return idle;
    } while (busy_bytes() + bytes > budget_ && release_one());

    // A buffer that a slider has outgrown would be outgrown again by its next move.
    const size_t roomy = bytes + bytes / 2;
    const size_t capacity = free_largest_idle(bytes) && held_bytes() + roomy <= budget_ ? roomy : bytes;
    while (held_bytes() + capacity > budget_ && free_largest_idle(SIZE_MAX)) {
    }
    return buffers_.emplace_back(std::make_shared<Storage>(Storage{backend_.allocate(capacity), capacity}));
}

size_t BufferPool::held_bytes() const {
    size_t bytes = 0;
    for (const auto& storage : buffers_) bytes += storage->capacity;
    return bytes;
}

std::shared_ptr<BufferPool::Storage> BufferPool::find_idle(size_t bytes) const {
    std::shared_ptr<Storage> best;
    for (const auto& storage : buffers_) {
        // A draft or a survey must not take the buffer that a whole picture is about to need.
        const bool fits = idle_bytes(storage) >= bytes && storage->capacity / 8 <= bytes;
        if (fits && (!best || storage->capacity < best->capacity)) best = storage;
    }
    return best;
}

size_t BufferPool::busy_bytes() const {
    size_t bytes = held_bytes();
    for (const auto& storage : buffers_) bytes -= idle_bytes(storage);
    return bytes;
}

bool BufferPool::free_largest_idle(size_t below) {
    const auto gain = [below](const auto& storage) { return storage->capacity < below ? idle_bytes(storage) : 0; };
    const auto largest = std::ranges::max_element(buffers_, {}, gain);
    if (largest == buffers_.end() || gain(*largest) == 0) return false;
    buffers_.erase(largest);
    return true;
}

}  // namespace warpshop
