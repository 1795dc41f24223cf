#pragma once

#include <optional>

#include "gpu/core/filter.h"

namespace warpshop {

/// Null if the filter has none of that name.
const Parameter* find_parameter(const Filter& filter, std::string_view id);

/// Spreads a number's range over a slider's travel, 0 to 1, so that its everyday values get most of the room.
class ParameterScale {
public:
    /// A length that is all but unbounded ends at the longer side of the step's input.
    explicit ParameterScale(const Parameter& parameter, const std::optional<ImageInfo>& input = {});

    /// Rounded to `decimals`.
    double value_at(double travel) const;
    double travel_of(double value) const;
    /// Where the everyday values end: 64 for a radius that goes to 1000.
    double everyday_max() const;
    int decimals() const { return decimals_; }
    /// What an arrow key adds.
    double key_step() const;
    double rounded(double value) const;

private:
    double min_;
    double max_;
    double exponent_ = 1;
    int decimals_ = 0;
};

}  // namespace warpshop
