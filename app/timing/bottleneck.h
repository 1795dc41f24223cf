#pragma once

#include "gpu/bench/measurement.h"

namespace warpshop {

/// Nsight Compute's, over all launches of a step.
struct Counters {
    /// From 0 to 1, of what each part of the card can do.
    double memory_busy = 0;
    double l2_busy = 0;
    double l1_busy = 0;
    double compute_busy = 0;
    /// Resident threads over the most there can be, as it was while the kernels ran.
    double occupancy = 0;
    /// Over all multiprocessors.
    double cycles = 0;
    /// These count once for a warp, and once for each of its threads that takes part.
    double instructions = 0;
    double thread_instructions = 0;
    /// Of global memory, in pieces of 32 bytes; and the fewest that would hold what was asked for.
    double sectors = 0;
    double ideal_sectors = 0;
    /// Turns at shared memory; and the fewest, with no bank conflict.
    double wavefronts = 0;
    double ideal_wavefronts = 0;

    double active_threads() const { return instructions > 0 ? thread_instructions / instructions : 32; }
    double busiest() const;
};

/// With `unknown`, times alone do not show it. With `latency`, the counters show no part of the card to be busy.
enum class Bottleneck {
    unknown,
    memory,
    uncoalesced,
    bank_conflicts,
    divergence,
    occupancy,
    arithmetic,
    loads,
    latency
};

Bottleneck find_bottleneck(const Measurement& measurement, const std::optional<Counters>& counters);

}  // namespace warpshop
