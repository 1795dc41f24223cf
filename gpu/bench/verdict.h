#pragma once

#include "gpu/bench/race.h"

namespace warpshop {

/// The measurements of one cache state, fastest first; wrong ones come last.
std::vector<const Measurement*> ranking(const Race& race, CacheState cache);

/// Among the variants whose output passed the check. It points into the race.
struct Verdict {
    const Measurement* fastest = nullptr;
    const Measurement* runner_up = nullptr;
    /// Without it there is no winner.
    bool is_clear = false;
};

Verdict judge(const Race& race, CacheState cache);
/// Among the launch shapes and constants that one variant ran with in these races.
Verdict judge_setups(const std::vector<const Race*>& races, CacheState cache, const std::string& variant);

}  // namespace warpshop
