#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace warpshop {

enum class ParameterType { integer, real, choice, points, color, spots };
inline constexpr std::array<std::string_view, 6> parameter_type_names{"integer", "real",  "choice",
                                                                      "points",  "color", "spots"};

/// A number, the name of a choice, points as `0/0 0.5/0.6 1/1`, a colour as `#ff8000`, or spots.
using Value = std::variant<double, std::string>;

struct CurvePoint {
    double x = 0;
    double y = 0;
};

struct Parameter {
    std::string id;
    std::string label;
    std::string help;
    ParameterType type = ParameterType::real;
    Value default_value = 0.0;
    double min = 0;
    double max = 0;
    /// A switch is the choices `on` and `off`.
    std::vector<std::string> choices = {};
    /// `px` marks a length, which a draft scales with the picture.
    std::string unit = {};
    /// A fraction of full scale that stands for a stored value. The window shows it in the picture's own units.
    bool is_level = false;

    bool is_number() const { return type == ParameterType::integer || type == ParameterType::real; }
};

/// Checks a typed value against the declaration. Throws UsageError.
Value parse_value(const Parameter& parameter, std::string_view text);
/// The value in its declared kind: text is parsed, and a number is held to the range. Throws UsageError.
Value checked_value(const Parameter& parameter, const Value& value);
/// What it takes, such as `a whole number from 0 to 1000`.
std::string describe_range(const Parameter& parameter);
/// The shortest text that parses back to the value, the same in every locale.
std::string format_value(const Value& value);

/// Throws UsageError unless these are 2 to 16 pairs within 0 to 1 whose x rises.
std::vector<CurvePoint> parse_points(std::string_view text);
std::string format_points(const std::vector<CurvePoint>& points);

/// Red, green and blue from 0 to 1. Throws UsageError unless it is six hexadecimal digits after `#`.
std::array<double, 3> parse_color(std::string_view text);
std::optional<double> read_number(std::string_view text);

}  // namespace warpshop
