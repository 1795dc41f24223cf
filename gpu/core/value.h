#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gpu/core/asset.h"
#include "gpu/core/spots.h"

namespace warpshop {

/// Red, green and blue in sRGB, from 0 to 1.
using Color = std::array<double, 3>;
using Points = std::vector<Point>;

/// A string is a text, a choice's name, or what was typed and is yet to be parsed.
using Value = std::variant<double, std::string, Color, Points, Spots, Asset>;

/// The shortest text that parses back to the value, the same in every locale.
std::string format_value(const Value& value);

inline constexpr size_t fewest_points = 2;
inline constexpr size_t most_points = 16;

/// Reads `0/0 0.5/0.6 1/1`. Throws UsageError unless they lie within 0 to 1, and x rises.
Points parse_points(std::string_view text);
/// Throws UsageError unless it is six hexadecimal digits after `#`.
Color parse_color(std::string_view text);
std::optional<double> read_number(std::string_view text);

}  // namespace warpshop
