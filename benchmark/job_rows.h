#pragma once

#include "benchmark/sections.h"

namespace warpshop {

/// Runs warpshop-cli from file to file: `apply` against `vips gaussblur`, a large picture against a small one, and a
/// long batch against a short one. Needs `vips` and GNU `time`.
void measure_job(const Settings& settings, Report& report);

/// Batches of 400 photographs: `--device auto` and `--codec gpu` against the CPU and the GPU.
void measure_batches(const Settings& settings, Report& report);

}  // namespace warpshop
