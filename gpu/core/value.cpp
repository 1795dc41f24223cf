#include "gpu/core/value.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

Point parse_point(std::string_view pair) {
    const auto halves = split_text(pair, '/');
    const auto x = read_number(halves.front());
    const auto y = read_number(halves.back());
    if (halves.size() != 2 || !x || !y) throw UsageError("points are pairs such as 0.5/0.6, not " + in_quotes(pair));
    if (std::min(*x, *y) < 0 || std::max(*x, *y) > 1) {
        throw UsageError("points must lie within 0 to 1, unlike " + in_quotes(pair));
    }
    return {*x, *y};
}

std::string text_of(double number) {
    // 100000 reads better than the shorter 1e+05.
    const bool plain = number == 0 || (std::abs(number) >= 1e-6 && std::abs(number) < 1e15);
    std::array<char, 64> digits{};
    const auto written = std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                       plain ? std::chars_format::fixed : std::chars_format::scientific);
    return {digits.data(), written.ptr};
}

std::string text_of(const std::string& text) { return text; }
std::string text_of(const Asset& asset) { return asset.path; }
std::string text_of(const Point& point) { return text_of(point.x) + '/' + text_of(point.y); }

std::string text_of(const Spot& spot) {
    return text_of(spot.center) + '/' + text_of(spot.radius) + (spot.from ? '/' + text_of(*spot.from) : "");
}

std::string text_of(const Color& color) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text = "#";
    for (const double fraction : color) {
        const auto level = static_cast<size_t>(std::lround(std::clamp(fraction, 0.0, 1.0) * 255));
        text += {digits[level / 16], digits[level % 16]};
    }
    return text;
}

template <class Item>
std::string text_of(const std::vector<Item>& list) {
    std::string text;
    for (const Item& item : list) text += (text.empty() ? "" : " ") + text_of(item);
    return text;
}

}  // namespace

std::string format_value(const Value& value) {
    return std::visit([](const auto& held) { return text_of(held); }, value);
}

std::optional<double> read_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
    // Adding zero turns -0 into 0, so that equal values print alike.
    return number + 0.0;
}

Color parse_color(std::string_view text) {
    unsigned bits = 0;
    const char* const end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, bits, 16).ptr != end) {
        throw UsageError("a colour is written like #ff8000, not " + in_quotes(text));
    }
    return {(bits >> 16U) / 255.0, (bits >> 8U & 255U) / 255.0, (bits & 255U) / 255.0};
}

Points parse_points(std::string_view text) {
    Points points;
    for (const std::string_view piece : split_text(text, ' ')) {
        const std::string_view pair = trimmed(piece);
        if (pair.empty()) continue;
        const Point point = parse_point(pair);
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

}  // namespace warpshop
