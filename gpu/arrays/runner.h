#pragma once

#include "gpu/arrays/strided.h"
#include "gpu/core/stack.h"

/// Runs stacks on other libraries' arrays, where they lie. Any thread may call these functions.
namespace warpshop::arrays {

/// Where the arrays lie.
struct Place {
    /// CUDA's number for the card; nothing for host memory.
    std::optional<int> device = {};
    /// The work takes its turn on this stream. With none, the source must be ready, and the work is waited for.
    std::optional<uintptr_t> stream = {};

    Processor processor() const { return device ? Processor::cuda : Processor::cpu; }
};

/// The arrays are these rectangles of larger pictures.
struct Chunk {
    int whole_width = 0;
    int whole_height = 0;
    Part part = {};
};

/// The size and kind of the result. Throws UsageError, also for a step that needs the application.
ImageInfo result_of(const Stack& stack, const ImageInfo& source);

/// Throws UsageError, DeviceError or Error.
void run(const Stack& stack, const Batch& source, const Batch& result, const Place& place,
         const std::optional<Chunk>& chunk = {});

/// Frees the memory that is kept from run to run, except that of runs under way.
void release_memory();

}  // namespace warpshop::arrays
