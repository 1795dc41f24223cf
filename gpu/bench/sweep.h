#pragma once

#include "gpu/bench/race.h"

namespace warpshop {

struct SweepPoint {
    Value value;
    Race race;
};

struct Sweep {
    /// A parameter's id, `threads`, `blocks` or a constant of a user's variant.
    std::string parameter;
    std::vector<SweepPoint> points;

    std::vector<const Race*> races() const;
};

/// A race at each value. A variant that refuses only some values is skipped there. Bad values throw before any run.
Sweep run_sweep(Backend& backend, const ImageView& picture, const Step& step, const std::string& parameter,
                const std::vector<Value>& values, const RaceOptions& options, const RaceControl& control = {});

/// The options for a race among every combination of the constants of the step's variant. Throws UsageError.
RaceOptions tuning_options(const Step& step, RaceOptions options);

/// The variant whose launch shape or constant was swept: the step's own if it has that, else the fastest that does.
/// Nothing for a parameter, whose values are not rivals.
std::string swept_variant(const Sweep& sweep, const Step& step, CacheState cache);

/// The declaration of one of the step's parameters, or one made up for `threads`, `blocks` or a constant, whose
/// declared values are its `choices`. Throws UsageError.
Parameter swept_parameter(const Step& step, const std::string& id);

/// About a dozen rising values of a numeric parameter, from `first` to `last`. Launch shapes double, other whole
/// numbers from 1 up grow by a constant factor, and the rest by a constant step. A constant takes its declared values.
std::vector<Value> sweep_values(const Parameter& parameter, double first, double last);

}  // namespace warpshop
