#pragma once

#include "benchmark/sections.h"

namespace warpshop {

/// A drag's frames on the CPU, against the whole picture's.
void measure_drag(const Settings& settings, Report& report);

}  // namespace warpshop
