#pragma once

#include "benchmark/sections.h"

namespace warpshop {

/// From a mosaic on the device to the pixels of a screen, with nothing in the cache.
void measure_raw(const Settings& settings, Report& report);

}  // namespace warpshop
