#pragma once

#include "benchmark/sections.h"

namespace warpshop {

void measure_select(const Settings& settings, Report& report);

}  // namespace warpshop
