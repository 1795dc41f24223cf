#pragma once

#include "gpu/filters/fusion/formula.h"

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
/// The `cpu` variant of any filter that declares a formula.
void run_alone_on_cpu(const Job& job);
/// The `tuned` variant of such a filter, unless it has a kernel of its own.
void run_alone_on_gpu(const Job& job);
/// `reference`, and those two.
std::vector<Variant> variants_of_formula(void (*run_reference)(const Job&));
std::vector<Variant> variants_of_pixel_formula(void (*run_reference)(const Job&), const char* source);

}  // namespace warpshop::filters::fusion
