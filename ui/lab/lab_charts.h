#pragma once

#include "gpu/bench/sweep.h"
#include "ui/lab/bar_plot.h"
#include "ui/lab/curve_plot.h"

/// What the plots show of a race or sweep, apart from any painting.
namespace warpshop {

/// The copy, the variants from the fastest on, then those that were skipped.
BarChart race_chart(const Race& race, CacheState cache);
/// A curve for each variant, with gaps where it was skipped or wrong, and one for the copy.
CurveChart sweep_chart(const Sweep& sweep, CacheState cache);
/// Which variant is fastest over which values.
QString sweep_verdict(const Sweep& sweep, CacheState cache);

/// Launches of the same kernel added up, in the order in which they first ran.
struct KernelTotal {
    LaunchTiming launch;
    int count = 0;
    double milliseconds = 0;
};
std::vector<KernelTotal> kernel_totals(const Measurement& measurement);
/// Name and time, such as `box_rows × 3 1.20 ms`.
QString kernel_text(const KernelTotal& kernel);
/// A line for each kernel, with its launch shape and what it occupies.
QString launches_tooltip(const Measurement& measurement);

}  // namespace warpshop
