#pragma once

#include "gpu/core/image.h"

namespace warpshop::cpu {

/// Uninitialised working memory, aligned for vectors and with room for one more at its end.
template <class T>
class Scratch {
public:
    explicit Scratch(size_t count) : memory_(allocate_host(count * sizeof(T))) {}

    T* data() const { return reinterpret_cast<T*>(memory_.get()); }

private:
    Buffer memory_;
};

/// The distance between rows of `count` values in a Scratch: each is aligned and has room for one more vector.
template <class T>
constexpr size_t scratch_pitch(size_t count) {
    constexpr size_t vector = 64 / sizeof(T);
    return (count + 2 * vector - 1) / vector * vector;
}

/// Fetches what will be read soon, while there is arithmetic to do, where the processor would not foresee it.
inline void prefetch(const std::byte* first, ptrdiff_t bytes) {
    for (ptrdiff_t offset = 0; offset < bytes; offset += 64) __builtin_prefetch(first + offset, 0, 2);
    // GCC sees no effect in a function that only prefetches, and would drop the calls to it.
    asm volatile("");
}

}  // namespace warpshop::cpu
