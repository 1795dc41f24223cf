#pragma once

#include "gpu/core/value.h"

namespace warpshop {

enum class ParameterType { integer, real, choice, points, color, spots, asset, text };
inline constexpr std::array<std::string_view, 8> parameter_type_names{"integer", "real",  "choice", "points",
                                                                      "color",   "spots", "file",   "text"};

inline constexpr size_t most_text_bytes = 4000;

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
    const AssetKind* asset = nullptr;

    bool is_number() const { return type == ParameterType::integer || type == ParameterType::real; }
    /// A file's name or a text, which no kernel is handed and which may hold commas.
    bool is_free_text() const { return type == ParameterType::asset || type == ParameterType::text; }
};

/// Checks a typed value against the declaration. Throws UsageError.
Value parse_value(const Parameter& parameter, std::string_view text);
/// The value in its declared kind: text is parsed, and a number is held to the range. Throws UsageError.
Value checked_value(const Parameter& parameter, const Value& value);
/// What it takes, such as `a whole number from 0 to 1000`.
std::string describe_range(const Parameter& parameter);

}  // namespace warpshop
