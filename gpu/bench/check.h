#pragma once

#include "gpu/bench/baseline.h"
#include "gpu/bench/rig.h"

namespace warpshop {

/// Sizes that no block divides, and ones smaller than a block or a radius.
inline constexpr std::array<std::array<int, 2>, 5> awkward_sizes{{{131, 67}, {1031, 3}, {5, 259}, {33, 9}, {1, 1}}};

/// The entrant's step for noise of another size, or nothing where its values do not fit that.
std::optional<Step> step_for_size(const Step& step, const ImageInfo& picture, const ImageInfo& small);

struct OutputCheck {
    CheckResult result;
    double download_milliseconds = 0;
};

/// Runs the entrant over poison and holds it to the baseline; a user's variant also on the awkward sizes.
/// Throws KernelFault, and UsageError if its launch does not fit.
OutputCheck check_entrant(const Rig& rig, const Entrant& entrant, Baseline& baseline, const std::stop_token& stop);

/// The same for the step's own variant, with no race around it. A KernelFault is a wrong result.
CheckResult check_step(Backend& backend, const ImageView& picture, const Step& step, const std::stop_token& stop);

}  // namespace warpshop
