#pragma once

#include "gpu/core/filter.h"

namespace warpshop::cpu {

/// Maps each colour through `curve(channel, fraction of full scale)` and keeps alpha; a gray input may become RGB.
/// Integer pictures use a table of the curve.
void apply_tone(const Job& job, const std::function<double(int, double)>& curve);

}  // namespace warpshop::cpu
