#include "gpu/core/host_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <mutex>
#include <string>

#include "gpu/core/error.h"
#include "gpu/core/image.h"

namespace warpshop {
namespace {

struct IdleBuffers {
    std::mutex mutex;
    int reusers = 0;
    /// With their sizes, oldest first.
    std::list<std::pair<Buffer, size_t>> buffers;
};

IdleBuffers& idle_buffers() {
    // Never destroyed, as a picture in another static object may be freed later.
    static auto* const idle = new IdleBuffers;
    return *idle;
}

Buffer owning(void* memory) {
    return {static_cast<std::byte*>(memory), [](std::byte* owned) { std::free(owned); }};
}

Buffer allocate_aligned(size_t bytes, size_t alignment) {
    constexpr size_t spare = 64;
    void* memory = nullptr;
    if (bytes > SIZE_MAX - spare || posix_memalign(&memory, alignment, bytes + spare) != 0) {
        throw Error("not enough memory for " + std::to_string(bytes / 1'000'000) + " MB of pixels");
    }
    return owning(memory);
}

/// If none has the size, the oldest make room for a new one.
Buffer take_idle(size_t bytes) {
    IdleBuffers& idle = idle_buffers();
    // Freed after the lock is given up.
    decltype(idle.buffers) taken;
    const std::scoped_lock lock(idle.mutex);
    const auto found = std::ranges::find(idle.buffers, bytes, &std::pair<Buffer, size_t>::second);
    if (found != idle.buffers.end()) {
        taken.splice(taken.end(), idle.buffers, found);
        return std::move(taken.front().first);
    }
    for (size_t freed = 0; freed < bytes && !idle.buffers.empty(); freed += taken.back().second) {
        taken.splice(taken.end(), idle.buffers, idle.buffers.begin());
    }
    return nullptr;
}

void keep_or_free(Buffer buffer, size_t bytes) {
    IdleBuffers& idle = idle_buffers();
    const std::scoped_lock lock(idle.mutex);
    if (idle.reusers > 0) idle.buffers.emplace_back(std::move(buffer), bytes);
}

}  // namespace

Buffer allocate_host(size_t bytes) {
    constexpr size_t cache_line = 64;
    constexpr size_t huge_page = size_t{2} << 20U;
    if (bytes < 2 * huge_page) return allocate_aligned(bytes, cache_line);
    Buffer buffer = take_idle(bytes);
    if (!buffer) {
        buffer = allocate_aligned(bytes, huge_page);
        // Touching a large picture for the first time costs more in page faults than most filters do. Only a hint.
        madvise(buffer.get(), bytes, MADV_HUGEPAGE);
    }
    return {buffer.release(), [bytes](std::byte* memory) { keep_or_free(owning(memory), bytes); }};
}

HostMemoryReuse::HostMemoryReuse() {
    const std::scoped_lock lock(idle_buffers().mutex);
    ++idle_buffers().reusers;
}

HostMemoryReuse::~HostMemoryReuse() {
    const std::scoped_lock lock(idle_buffers().mutex);
    if (--idle_buffers().reusers == 0) idle_buffers().buffers.clear();
}

}  // namespace warpshop
