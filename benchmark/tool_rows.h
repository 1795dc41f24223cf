#pragma once

#include "benchmark/sections.h"

namespace warpshop {

void measure_tools(const Settings& settings, Report& report);

}  // namespace warpshop
