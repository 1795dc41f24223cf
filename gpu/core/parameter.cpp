#include "gpu/core/parameter.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "gpu/core/error.h"
#include "gpu/core/spots.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

constexpr size_t fewest_points = 2;
constexpr size_t most_points = 16;

[[noreturn]] void refuse_value(const Parameter& parameter, std::string_view text) {
    throw UsageError(parameter.id + " must be " + describe_range(parameter) + ", not " + in_quotes(text));
}

CurvePoint parse_point(std::string_view pair) {
    const auto halves = split_text(pair, '/');
    const auto x = read_number(halves.front());
    const auto y = read_number(halves.back());
    if (halves.size() != 2 || !x || !y) throw UsageError("points are pairs such as 0.5/0.6, not " + in_quotes(pair));
    if (std::min(*x, *y) < 0 || std::max(*x, *y) > 1) {
        throw UsageError("points must lie within 0 to 1, unlike " + in_quotes(pair));
    }
    return {*x, *y};
}

}  // namespace

std::optional<double> read_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
    // Adding zero turns -0 into 0, so that equal values print alike.
    return number + 0.0;
}

std::array<double, 3> parse_color(std::string_view text) {
    unsigned bits = 0;
    const char* const end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, bits, 16).ptr != end) {
        throw UsageError("a colour is written like #ff8000, not " + in_quotes(text));
    }
    return {(bits >> 16U) / 255.0, (bits >> 8U & 255U) / 255.0, (bits & 255U) / 255.0};
}

Value parse_value(const Parameter& parameter, std::string_view text) {
    text = trimmed(text);
    if (parameter.type == ParameterType::points) return format_points(parse_points(text));
    if (parameter.type == ParameterType::spots) return format_spots(parse_spots(text));
    if (parameter.type == ParameterType::color) {
        parse_color(text);
        std::string digits(text);
        for (char& digit : digits) digit = static_cast<char>(std::tolower(digit));
        return digits;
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
    return parse_value(parameter, format_value(value));
}

std::string describe_range(const Parameter& parameter) {
    if (parameter.type == ParameterType::choice) return "one of " + comma_list(parameter.choices);
    if (parameter.type == ParameterType::color) return "a colour such as #ff8000";
    if (parameter.type == ParameterType::spots) {
        return "up to " + std::to_string(most_spots) + " of X/Y/R or X/Y/R/FROM_X/FROM_Y, with spaces between";
    }
    if (parameter.type == ParameterType::points) {
        return std::to_string(fewest_points) + " to " + std::to_string(most_points) + " pairs x/y within 0 to 1";
    }
    return std::string(parameter.type == ParameterType::integer ? "a whole number" : "a number") + " from " +
           format_value(parameter.min) + " to " + format_value(parameter.max);
}

std::string format_value(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    const double number = std::get<double>(value);
    // 100000 reads better than the shorter 1e+05.
    const bool plain = number == 0 || (std::abs(number) >= 1e-6 && std::abs(number) < 1e15);
    std::array<char, 64> digits{};
    const auto written = std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                       plain ? std::chars_format::fixed : std::chars_format::scientific);
    return {digits.data(), written.ptr};
}

std::vector<CurvePoint> parse_points(std::string_view text) {
    std::vector<CurvePoint> points;
    for (const std::string_view piece : split_text(text, ' ')) {
        const std::string_view pair = trimmed(piece);
        if (pair.empty()) continue;
        const CurvePoint point = parse_point(pair);
        if (!points.empty() && point.x <= points.back().x) {
            throw UsageError("points must rise in x, which " + in_quotes(pair) + " does not");
        }
        points.push_back(point);
    }
    if (points.size() < fewest_points || points.size() > most_points) {
        throw UsageError("points must be " + std::to_string(fewest_points) + " to " + std::to_string(most_points) +
                         " pairs such as '0/0 0.5/0.6 1/1', not " + std::to_string(points.size()));
    }
    return points;
}

std::string format_points(const std::vector<CurvePoint>& points) {
    std::string text;
    for (const CurvePoint& point : points) {
        text += (text.empty() ? "" : " ") + format_value(point.x) + "/" + format_value(point.y);
    }
    return text;
}

}  // namespace warpshop
