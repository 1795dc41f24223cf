#pragma once

#include <optional>

#include "gpu/core/filter.h"
#include "gpu/present/view.h"

namespace warpshop {

/// Null if the filter has none of that name.
const Parameter* find_parameter(const Filter& filter, std::string_view id);

/// Spreads a number's range over a slider's travel, 0 to 1, so that its everyday values get most of the room.
class ParameterScale {
public:
    /// A length that is all but unbounded ends at the longer side of the step's input, and a level covers `span`.
    explicit ParameterScale(const Parameter& parameter, const std::optional<ImageInfo>& input = {},
                            ValueRange span = {});

    /// Rounded to `decimals`.
    double value_at(double travel) const;
    double travel_of(double value) const;
    /// Where the everyday values end: 64 for a radius that goes to 1000.
    double everyday_max() const;
    /// Gives all values the same room.
    void make_even() { exponent_ = 1; }
    double min() const { return min_; }
    /// What a value is multiplied by to show it: for a level, the picture's full scale.
    double unit() const { return unit_; }
    /// Of the value as it is shown.
    int decimals() const { return decimals_; }
    /// What an arrow key adds.
    double key_step() const { return key_step_; }
    double rounded(double value) const;

private:
    double min_;
    double max_;
    double exponent_ = 1;
    /// The fine end of the travel is its middle.
    bool is_centered_ = false;
    double unit_ = 1;
    double key_step_ = 1;
    int decimals_ = 0;
};

}  // namespace warpshop
