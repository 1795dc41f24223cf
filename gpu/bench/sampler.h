#pragma once

#include "gpu/bench/race.h"

namespace warpshop {

/// Something to time.
struct Contender {
    /// Readies the cache before each run.
    Backend* backend = nullptr;
    std::function<Timing()> run;
};

/// Warms the contenders up, then times them in turns until the noise settles or each has spent `seconds`.
/// Gives the runs of each. Reports the part done with no text.
std::vector<std::vector<Timing>> sample_in_turns(const std::vector<Contender>& contenders, CacheState cache,
                                                 double seconds, const RaceControl& control,
                                                 const std::function<void()>& after_round = {});

/// Reports progress, and throws Cancelled if a stop was requested.
void checkpoint(const RaceControl& control, double done, const std::string& activity);

/// The control of a stage that spans `begin` to `end` of the whole. `label` precedes the stage's own text.
RaceControl stage_of(const RaceControl& whole, double begin, double end, const std::string& label);

}  // namespace warpshop
