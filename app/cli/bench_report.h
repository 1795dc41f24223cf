#pragma once

#include <QString>

#include "app/timing/timing_csv.h"
#include "gpu/bench/sweep.h"

namespace warpshop {

/// A table of the variants, fastest first, then the verdicts and what was skipped or wrong.
QString race_report(const Race& race, LaunchRows launch_rows);
/// One table with the races at each value.
QString sweep_report(const Sweep& sweep, LaunchRows launch_rows);

}  // namespace warpshop
