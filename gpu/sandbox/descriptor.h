#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include "gpu/core/error.h"
#include "gpu/core/image.h"

namespace warpshop::sandbox {

/// Throws Error with the cause in `errno` if a system call's result is negative.
inline int checked(int result, const char* action) {
    if (result < 0) throw Error(std::string("cannot ") + action + ": " + std::generic_category().message(errno));
    return result;
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    ~Descriptor() { close(number_); }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    int number() const { return number_; }

private:
    int number_;
};

/// Host memory that a child can be handed. It starts empty.
inline int open_memory() { return checked(memfd_create("pictures", MFD_CLOEXEC), "make room for a user's filter"); }

inline void resize_memory(const Descriptor& memory, size_t bytes) {
    checked(ftruncate(memory.number(), static_cast<off_t>(bytes)), "make room for a user's filter");
}

inline Buffer map_shared(int descriptor, size_t bytes) {
    void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    checked(data == MAP_FAILED ? -1 : 0, "map the pictures for a user's filter");
    return {static_cast<std::byte*>(data), [bytes](std::byte* mapped) { munmap(mapped, bytes); }};
}

}  // namespace warpshop::sandbox
