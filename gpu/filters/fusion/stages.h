#pragma once

#include "gpu/core/filter.h"

/// Runs several point steps in one pass over the picture, with the rounding that each would do alone.
namespace warpshop::filters::fusion {

struct Stage {
    /// Nothing for a change of the depth, the tone curve or the primaries.
    std::optional<Step> step;
    ImageInfo input;
    ImageInfo output;

    friend bool operator==(const Stage&, const Stage&) = default;
};

using Stages = std::vector<Stage>;
/// So many fit a kernel's arguments and 48 KB of shared memory.
inline constexpr size_t most_stages = 16;

void run_on_cpu(const Job& job, const Stages& stages);
void run_on_gpu(const Job& job, const Stages& stages);

}  // namespace warpshop::filters::fusion
