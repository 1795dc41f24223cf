#include "app/document/parameter_scale.h"

#include <algorithm>
#include <cmath>

namespace warpshop {

const Parameter* find_parameter(const Filter& filter, std::string_view id) {
    const auto found = std::find_if(filter.parameters.begin(), filter.parameters.end(),
                                    [id](const Parameter& parameter) { return parameter.id == id; });
    return found == filter.parameters.end() ? nullptr : &*found;
}

ParameterScale::ParameterScale(const Parameter& parameter, const std::optional<ImageInfo>& input)
    : min_(parameter.min), max_(parameter.max) {
    constexpr double longest_slider = 10'000;
    const double range = max_ - min_;
    if (parameter.type == ParameterType::real) decimals_ = range <= 1 ? 3 : 2;
    if (range > longest_slider) {
        max_ = min_ + (input ? std::max(input->width, input->height) : longest_slider);
    } else if (min_ >= 0 && range > 8 && std::get<double>(parameter.default_value) - min_ < range / 8) {
        exponent_ = range >= 100 ? 3 : 2;
    }
}

double ParameterScale::value_at(double travel) const {
    return std::clamp(rounded(min_ + (max_ - min_) * std::pow(travel, exponent_)), min_, max_);
}

double ParameterScale::travel_of(double value) const {
    return std::pow(std::clamp((value - min_) / (max_ - min_), 0.0, 1.0), 1 / exponent_);
}

double ParameterScale::everyday_max() const { return value_at(exponent_ > 1 ? 0.4 : 1); }

double ParameterScale::key_step() const {
    if (decimals_ == 0) return 1;
    return max_ - min_ <= 4 ? 0.01 : 0.1;
}

double ParameterScale::rounded(double value) const {
    const double factor = std::pow(10, decimals_);
    // Adding zero turns a negative zero into a plain one.
    return std::round(value * factor) / factor + 0.0;
}

}  // namespace warpshop
