#pragma once

#include "benchmark/sections.h"

namespace warpshop {

/// Four point steps in one pass, in device copies.
void measure_fusion(const Settings& settings, Report& report);
/// One move of a brush over a masked blur, from the steps to the finished picture on the device.
void measure_brush(const Settings& settings, Report& report);

/// The same for a change to the first step of a landscape's usual edits.
void measure_edit(const Settings& settings, Report& report);

}  // namespace warpshop
