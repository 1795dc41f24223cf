#pragma once

#include "benchmark/sections.h"

/// The sections that time kernels. All figures are cold medians on seeded noise.
namespace warpshop {

void measure_table(const Settings& settings, Report& report);
void measure_cliffs(const Settings& settings, Report& report);
void measure_angles(const Settings& settings, Report& report);
void measure_fastest(const Settings& settings, Report& report);

}  // namespace warpshop
