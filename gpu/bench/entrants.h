#pragma once

#include "gpu/bench/race.h"

namespace warpshop {

/// A variant, and the step as that variant takes it.
struct Entrant {
    const Variant* variant = nullptr;
    Step step;
};

/// The ids that the options ask for, with `auto` resolved.
std::vector<std::string> named_variants(const Backend& backend, const Step& step, const RaceOptions& options);

/// Adds to `skipped` what the options allow to be left out, and throws for anything else that cannot run.
std::vector<Entrant> choose_entrants(const Backend& backend, const ImageInfo& input, const Step& step,
                                     const RaceOptions& options, std::vector<SkippedVariant>& skipped);

}  // namespace warpshop
