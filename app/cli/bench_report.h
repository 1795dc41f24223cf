#pragma once

#include <QString>

#include "app/timing/records.h"
#include "app/timing/timing_csv.h"
#include "gpu/bench/sweep.h"

namespace warpshop {

/// A table of the variants, fastest first, then the verdicts and what was skipped or wrong.
QString race_report(const Race& race, LaunchRows launch_rows);
/// One table with the races at each value.
QString sweep_report(const Sweep& sweep, LaunchRows launch_rows);
/// The recorded medians beside the race's.
QString replay_report(const std::vector<Record>& records, const Race& race);
/// A line for each cache state, with the variant's best launch shape or constants.
QString best_setup_report(const std::vector<const Race*>& races, const std::string& variant);
/// What limits each entrant, and how far it is from the fastest. With `profiled_device`, Nsight Compute's counters too.
QString explanation_report(const Race& race, CacheState cache, std::optional<int> profiled_device);

}  // namespace warpshop
