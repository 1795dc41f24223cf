#pragma once

#include "gpu/bench/race.h"

namespace warpshop {

struct SweepPoint {
    Value value;
    Race race;
};

struct Sweep {
    /// A parameter's id, `threads` or `blocks`.
    std::string parameter;
    std::vector<SweepPoint> points;
};

/// A race at each value. A variant that refuses only some values is skipped there. Bad values throw before any run.
Sweep run_sweep(Backend& backend, const ImageView& picture, const Step& step, const std::string& parameter,
                const std::vector<Value>& values, const RaceOptions& options, const RaceControl& control = {});

/// Up to `count` rising values from `first` to `last`. Whole numbers from 1 up grow by a constant factor.
std::vector<Value> spread_values(double first, double last, int count, bool whole_numbers);

}  // namespace warpshop
