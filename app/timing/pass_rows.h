#pragma once

#include <span>
#include "app/timing/timing_csv.h"
#include "gpu/engine/pipeline.h"

namespace warpshop {

/// One run of a pass of these steps. `device` names the card.
TimingRow pass_row(const PassTiming& pass, std::span<const Step> steps, const std::string& device);
/// The numbers of its steps and its name, as `2 box` or `3–4 exposure+curves`.
QString pass_label(const PassTiming& pass);

}  // namespace warpshop
