#pragma once

#include "gpu/bench/rig.h"

namespace warpshop {

/// Holds the entrant to the baseline. A user's variant also gets the verdict on its code, which the first call reaches.
/// Throws KernelFault if it faults on this picture, and UsageError if its launch does not fit.
OutputCheck check_entrant(const Rig& rig, const Entrant& entrant, Baseline& baseline, const std::stop_token& stop);

/// The same for the step's own variant, with no race around it. A KernelFault is a wrong result.
CheckResult check_step(Backend& backend, const ImageView& picture, const Step& step, const std::stop_token& stop);

}  // namespace warpshop
