#include "gpu/core/parameter.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

[[noreturn]] void refuse_value(const Parameter& parameter, std::string_view text) {
    throw UsageError(parameter.id + " must be " + describe_range(parameter) + ", not " + in_quotes(text));
}

/// What a recipe can hold.
bool is_utf8(std::string_view text) {
    try {
        return !nlohmann::json(text).dump().empty() && text.find('\0') == std::string_view::npos;
    } catch (const nlohmann::json::type_error&) {
        return false;
    }
}

}  // namespace

Value parse_value(const Parameter& parameter, std::string_view text) {
    if (parameter.type == ParameterType::text) {
        if (text.size() > most_text_bytes || !is_utf8(text)) refuse_value(parameter, text);
        return std::string(text);
    }
    text = trimmed(text);
    if (parameter.type == ParameterType::points) return parse_points(text);
    if (parameter.type == ParameterType::spots) return parse_spots(text);
    if (parameter.type == ParameterType::color) return parse_color(text);
    if (parameter.type == ParameterType::asset) {
        Asset asset = open_asset(*parameter.asset, std::string(text));
        if (!asset.problem.empty()) throw UsageError(asset.problem);
        return asset;
    }
    if (parameter.type == ParameterType::choice) {
        const auto choice = std::find(parameter.choices.begin(), parameter.choices.end(), text);
        if (choice == parameter.choices.end()) refuse_value(parameter, text);
        return *choice;
    }
    const auto number = read_number(text);
    if (!number || *number < parameter.min || *number > parameter.max) refuse_value(parameter, text);
    if (parameter.type == ParameterType::integer && *number != std::floor(*number)) refuse_value(parameter, text);
    return *number;
}

Value checked_value(const Parameter& parameter, const Value& value) {
    const bool is_opened = parameter.type == ParameterType::asset && std::holds_alternative<Asset>(value);
    return is_opened ? value : parse_value(parameter, format_value(value));
}

std::string describe_range(const Parameter& parameter) {
    if (parameter.type == ParameterType::choice) return "one of " + comma_list(parameter.choices);
    if (parameter.type == ParameterType::color) return "a colour such as #ff8000";
    if (parameter.type == ParameterType::text) return "up to " + std::to_string(most_text_bytes) + " bytes of UTF-8";
    if (parameter.type == ParameterType::asset)
        return parameter.asset->extension.empty() ? "a picture file" : "a ." + parameter.asset->extension + " file";
    if (parameter.type == ParameterType::spots) {
        return "up to " + std::to_string(most_spots) + " of X/Y/R or X/Y/R/FROM_X/FROM_Y, with spaces between";
    }
    if (parameter.type == ParameterType::points) {
        return std::to_string(fewest_points) + " to " + std::to_string(most_points) + " pairs x/y within 0 to 1";
    }
    return std::string(parameter.type == ParameterType::integer ? "a whole number" : "a number") + " from " +
           format_value(parameter.min) + " to " + format_value(parameter.max);
}

}  // namespace warpshop
