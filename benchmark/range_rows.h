#pragma once

#include "benchmark/sections.h"

namespace warpshop {

/// Kernels at points drawn from their sliders' ranges, in every format, in device copies.
void measure_ranges(const Settings& settings, Report& report);

}  // namespace warpshop
