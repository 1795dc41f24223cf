#include "app/document/shape_parameters.h"

#include <algorithm>

namespace warpshop {

const std::vector<Parameter>& shape_parameters() {
    using enum ParameterType;
    static const std::vector<Parameter> parameters{
        {"combine",
         "Combine",
         "How the shape joins those before it.",
         choice,
         "add",
         0,
         0,
         {combine_names.begin(), combine_names.end()}},
        {"invert", "Invert", "Covers all but the shape.", choice, "off", 0, 0, {"on", "off"}},
        {"low", "Darkest", "The darkest tone that is covered.", real, 0.0, 0, 1},
        {"high", "Lightest", "The lightest tone that is covered.", real, 1.0, 0, 1},
        {"range", "Range", "How far a colour may be from the one picked.", real, 0.1, 0, 1},
        {"angle", "Angle", "Turns the shape counter-clockwise.", real, 0.0, -180, 180, {}, "degrees"},
        {"feather", "Feather", "How far the mask fades out beyond the shape.", real, 0.0, 0, 0.5},
        {"edges",
         "Follow edges",
         "Gives a pixel on an edge its share of both sides, so that no rim is left.",
         choice,
         "on",
         0,
         0,
         {"on", "off"}},
    };
    return parameters;
}

std::optional<Value> shape_value(const Shape& shape, std::string_view id) {
    const bool is_box = shape.form == Form::rectangle || shape.form == Form::ellipse;
    if (id == "combine") return std::string(combine_names.at(static_cast<size_t>(shape.combine)));
    if (id == "invert") return shape.invert ? "on" : "off";
    if (id == "edges" && shape.picks_by_value()) return shape.follows_edges ? "on" : "off";
    if (id == "low" && shape.form == Form::tones) return shape.low;
    if (id == "high" && shape.form == Form::tones) return shape.high;
    if (id == "range" && shape.form == Form::color) return shape.range;
    if (id == "angle" && is_box) return shape.angle;
    if (id == "feather" && (is_box || shape.picks_by_value())) return shape.feather;
    return std::nullopt;
}

void set_shape_value(Shape& shape, std::string_view id, const Value& value) {
    if (id == "combine")
        shape.combine =
            static_cast<Combine>(std::ranges::find(combine_names, format_value(value)) - combine_names.begin());
    if (id == "invert") shape.invert = format_value(value) == "on";
    if (id == "edges") shape.follows_edges = format_value(value) == "on";
    if (id == "low") shape.high = std::max(shape.high, shape.low = std::get<double>(value));
    if (id == "high") shape.low = std::min(shape.low, shape.high = std::get<double>(value));
    if (id == "range") shape.range = std::get<double>(value);
    if (id == "angle") shape.angle = std::get<double>(value);
    if (id == "feather") shape.feather = std::get<double>(value);
}

}  // namespace warpshop
