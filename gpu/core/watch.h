#pragma once

#include <cstdint>

namespace warpshop {

/// What a kernel did wrong in shared memory. It matches `Findings` in resources/prelude/watch.h.
struct SharedFindings {
    enum class Fault : uint32_t { none, outside, read_and_write, two_writes };
    Fault fault = Fault::none;
    /// Of a race, this is the write. Line 0 is unknown.
    int line = 0;
    int other_line = 0;
    /// One above the line of a read of what no thread had written, or 0. That is no fault unless it shows.
    int unset_read = 0;
};

/// Asks a user's variant to run with every access to shared memory watched.
struct Watch {
    /// The byte that shared memory is filled with first.
    uint8_t filling = 0;
    /// It stays false, and nothing runs, where the kernel uses no shared memory.
    bool has_run = false;
    SharedFindings findings = {};
};

}  // namespace warpshop
