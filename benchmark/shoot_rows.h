#pragma once

#include "benchmark/sections.h"

namespace warpshop {

/// Culls a folder of 10,000 links to one photograph in the real window, with nothing cached.
void measure_shoot(const Settings& settings, Report& report);

}  // namespace warpshop
