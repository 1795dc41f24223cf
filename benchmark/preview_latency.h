#pragma once

#include "benchmark/sections.h"

namespace warpshop {

/// Drags the first slider of the real window, and times each move until its picture has been painted.
void measure_preview(const Settings& settings, Report& report);

}  // namespace warpshop
