#pragma once

#include "app/timing/records.h"
#include "ui/lab/bar_plot.h"
#include "ui/lab/curve_plot.h"

/// An imported CSV's times, laid beside those measured here.
namespace warpshop {

/// A row under each variant for its records of this step; other variants' records go last.
void add_records(BarChart& chart, const std::vector<Record>& records, const Step& step, CacheState cache);
/// A dotted curve for each variant, device and picture.
void add_records(CurveChart& chart, const std::vector<Record>& records, const Step& step, const std::string& parameter,
                 CacheState cache);

}  // namespace warpshop
