#pragma once

#include <memory>

#include "benchmark/sections.h"
#include "gpu/engine/engine.h"

namespace warpshop {

/// From the steps to the finished picture on the device.
double render_milliseconds(Engine& engine, Graph& graph, const std::shared_ptr<const Image>& source,
                           const Stack& stack);

/// Four point steps in one pass, in device copies.
void measure_fusion(const Settings& settings, Report& report);
/// One move of a brush over a masked blur, from the steps to the finished picture on the device.
void measure_brush(const Settings& settings, Report& report);

/// The same for a change to the first step of a landscape's usual edits.
void measure_edit(const Settings& settings, Report& report);

}  // namespace warpshop
