#include "app/document/parameter_scale.h"
#include "gpu/core/tone_curve.h"

#include <algorithm>
#include <cmath>

namespace warpshop {

const Parameter* find_parameter(const Filter& filter, std::string_view id) {
    const auto found = std::find_if(filter.parameters.begin(), filter.parameters.end(),
                                    [id](const Parameter& parameter) { return parameter.id == id; });
    return found == filter.parameters.end() ? nullptr : &*found;
}

ParameterScale::ParameterScale(const Parameter& parameter, const std::optional<ImageInfo>& input, ValueRange span)
    : min_(parameter.min), max_(parameter.max) {
    if (parameter.is_level) {
        unit_ = input ? input->full_scale() : 1;
        min_ = std::clamp<double>(span.low, parameter.min, parameter.max / 2);
        max_ = std::clamp<double>(span.high, min_ + 1e-9, parameter.max);
        const int magnitude = static_cast<int>(std::floor(std::log10((max_ - min_) * unit_)));
        decimals_ = unit_ > 1 ? 0 : std::clamp(3 - magnitude, 0, 9);
        key_step_ = std::max(std::pow(10, magnitude - 2), std::pow(10, -decimals_)) / unit_;
        return;
    }
    if (parameter.unit == "K") {
        min_ = 2000;
        max_ = 15000;
        exponent_ = 2;
        key_step_ = 50;
        return;
    }
    constexpr double longest_slider = 10'000;
    constexpr double half_turn = 180;
    const double range = max_ - min_;
    if (parameter.type == ParameterType::real) {
        decimals_ = range <= 1 ? 3 : 2;
        key_step_ = range <= 4 ? 0.01 : 0.1;
    }
    if (range > longest_slider) {
        max_ = min_ + (input ? std::max(input->width, input->height) : longest_slider);
    } else if (min_ == -max_ && (max_ > half_turn || parameter.id == "angle")) {
        is_centered_ = true;
        exponent_ = 3;
    } else if (min_ >= 0 && range > 8 && std::get<double>(parameter.default_value) - min_ < range / 8) {
        exponent_ = range >= 100 ? 3 : 2;
    }
}

double ParameterScale::value_at(double travel) const {
    const double exact = is_centered_ ? max_ * signed_power(2 * travel - 1, exponent_)
                                      : min_ + (max_ - min_) * std::pow(travel, exponent_);
    return std::clamp(rounded(exact), min_, max_);
}

double ParameterScale::travel_of(double value) const {
    value = std::clamp(value, min_, max_);
    return is_centered_ ? (signed_power(value / max_, 1 / exponent_) + 1) / 2
                        : std::pow((value - min_) / (max_ - min_), 1 / exponent_);
}

double ParameterScale::everyday_max() const { return value_at(exponent_ > 1 && !is_centered_ ? 0.4 : 1); }

double ParameterScale::rounded(double value) const {
    const double factor = std::pow(10, decimals_) * unit_;
    // Adding zero turns a negative zero into a plain one.
    return std::round(value * factor) / factor + 0.0;
}

}  // namespace warpshop
