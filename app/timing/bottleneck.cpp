#include "app/timing/bottleneck.h"

#include <algorithm>
#include <cmath>

namespace warpshop {
namespace {

constexpr double near_a_copy = 1.25;
/// Nsight Compute's own line between a busy part and a waiting one.
constexpr double busy = 0.6;
constexpr double low_occupancy = 0.35;
/// A mistake is named if mending it could save this share of the time.
constexpr double worth_mending = 0.3;

/// The mistake whose mending could save the largest share of the time, and that share.
std::pair<double, Bottleneck> worst_mistake(const Counters& counters) {
    const double busiest = std::max(counters.busiest(), 0.01);
    const double memory = std::max({counters.memory_busy, counters.l2_busy, counters.l1_busy});
    const double wasted_sectors = counters.sectors > 0 ? 1 - counters.ideal_sectors / counters.sectors : 0;
    const double wasted_turns = std::max(counters.wavefronts - counters.ideal_wavefronts, 0.0);
    const double other_turns = counters.cycles > 0 ? counters.wavefronts / counters.cycles : 0;
    const bool waits = busiest < busy && counters.occupancy < low_occupancy;
    return std::max<std::pair<double, Bottleneck>>(
        {// A kernel whose L1 cache is busy with shared memory loses little to its few global accesses.
         {wasted_sectors * std::max({counters.memory_busy, counters.l2_busy, memory - other_turns}) / busiest,
          Bottleneck::uncoalesced},
         {counters.cycles > 0 ? wasted_turns / counters.cycles / busiest : 0, Bottleneck::bank_conflicts},
         {(1 - counters.active_threads() / 32) * counters.compute_busy / busiest, Bottleneck::divergence},
         {waits ? 1 - std::max(busiest, counters.occupancy) : 0, Bottleneck::occupancy}});
}

}  // namespace

double Counters::busiest() const { return std::max({memory_busy, l2_busy, l1_busy, compute_busy}); }

Bottleneck find_bottleneck(const Measurement& measurement, const std::optional<Counters>& counters) {
    if (measurement.times_copy().value_or(INFINITY) <= near_a_copy) return Bottleneck::memory;
    if (!counters) return Bottleneck::unknown;
    if (const auto [saving, mistake] = worst_mistake(*counters); saving >= worth_mending) return mistake;
    if (counters->busiest() < busy) return Bottleneck::latency;
    if (counters->memory_busy >= busy && counters->memory_busy >= counters->compute_busy) return Bottleneck::memory;
    // The multiprocessors' figure includes the issuing of loads, so it is never far below the cache's.
    return std::max(counters->l1_busy, counters->l2_busy) > 0.95 * counters->compute_busy ? Bottleneck::loads
                                                                                          : Bottleneck::arithmetic;
}

}  // namespace warpshop
