#pragma once

#include "benchmark/sections.h"

namespace warpshop {

/// From a new attempt to the finished picture on the device, with the CPU's share of the work.
void measure_remove(const Settings& settings, Report& report);

}  // namespace warpshop
