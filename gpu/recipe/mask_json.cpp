#include "gpu/recipe/mask_json.h"

#include <algorithm>
#include <charconv>
#include <span>

#include "gpu/core/error.h"
#include "gpu/core/selection.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

/// One number, or a list of them, in a shape or a stroke.
struct NumberKey {
    std::string name;
    std::vector<double*> numbers;
    bool is_required = true;
};

std::vector<NumberKey> number_keys(Shape& shape) {
    const auto pair = [](const char* name, Point& point) { return NumberKey{name, {&point.x, &point.y}}; };
    const NumberKey angle{"angle", {&shape.angle}, false};
    const NumberKey feather{"feather", {&shape.feather}, false};
    auto& [red, green, blue] = shape.color;
    switch (shape.form) {
        case Form::gradient:
            return {pair("from", shape.from), pair("to", shape.to)};
        case Form::rectangle:
            return {pair("from", shape.from), pair("to", shape.to), angle, feather};
        case Form::ellipse:
            return {pair("center", shape.center), pair("radii", shape.radii), angle, feather};
        case Form::tones:
            return {{"low", {&shape.low}}, {"high", {&shape.high}}, feather};
        case Form::color:
            return {{"color", {&red, &green, &blue}}, {"range", {&shape.range}, false}, feather};
        case Form::brush:
        case Form::object:
            break;
    }
    return {};
}

std::vector<NumberKey> number_keys(Stroke& stroke) {
    return {{"radius", {&stroke.radius}}, {"hardness", {&stroke.hardness}, false}, {"flow", {&stroke.flow}, false}};
}

bool holds_numbers(const Json& array, size_t least, size_t most) {
    return array.is_array() && array.size() >= least && array.size() <= most &&
           std::all_of(array.begin(), array.end(), [](const Json& element) { return element.is_number(); });
}

void read_numbers(const Json& object, const std::vector<NumberKey>& keys, std::vector<std::string> known) {
    for (const NumberKey& key : keys) known.push_back(key.name);
    refuse_other_keys(object, known);
    for (const NumberKey& key : keys) {
        const Json& value = member(object, key.name);
        if (value.is_null()) {
            if (key.is_required) throw UsageError('"' + key.name + "\" is missing");
            continue;
        }
        const size_t count = key.numbers.size();
        if (count == 1 ? !value.is_number() : !holds_numbers(value, count, count)) {
            throw UsageError('"' + key.name + "\" must be " +
                             (count == 1 ? "a number" : "an array of " + std::to_string(count) + " numbers"));
        }
        for (size_t index = 0; index < count; ++index)
            *key.numbers[index] = (count == 1 ? value : value[index]).get<double>();
    }
}

template <class Enum>
Enum read_name(const Json& object, const std::string& key, std::span<const std::string_view> names) {
    const std::string name = text_at(object, key, std::string(names.front()));
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) return static_cast<Enum>(found - names.begin());
    throw UsageError('"' + key + "\" must be one of " + comma_list({names.begin(), names.end()}) + ", not " +
                     in_quotes(name));
}

/// Calls `read` with each object, and names the one that it refuses.
template <class Read>
void read_objects(const Json& array, const std::string& noun, const Read& read) {
    for (size_t index = 0; index < array.size(); ++index) {
        try {
            if (!array[index].is_object()) throw UsageError("it must be an object");
            read(array[index]);
        } catch (const UsageError& error) {
            throw UsageError(noun + ' ' + std::to_string(index + 1) + ": " + error.what());
        }
    }
}

Stroke parse_stroke(const Json& object) {
    Stroke stroke;
    read_numbers(object, number_keys(stroke), {"points", "erase"});
    stroke.erase = flag_at(object, "erase");
    for (const Json& point : array_at(object, "points")) {
        if (!holds_numbers(point, 2, 3)) throw UsageError("each of \"points\" must be [x, y] or [x, y, pressure]");
        stroke.points.push_back(
            {point[0].get<float>(), point[1].get<float>(), point.size() == 3 ? point[2].get<float>() : 1});
    }
    check_stroke(stroke);
    return stroke;
}

std::vector<Point> parse_places(const Json& object, const std::string& key) {
    std::vector<Point> places;
    for (const Json& place : array_at(object, key)) {
        if (!holds_numbers(place, 2, 2)) throw UsageError("each of \"" + key + "\" must be [x, y]");
        places.push_back({place[0].get<double>(), place[1].get<double>()});
    }
    return places;
}

NumberKey frame_key(Affine& frame) {
    return {"frame", {&frame.xx, &frame.xy, &frame.dx, &frame.yx, &frame.yy, &frame.dy}, false};
}

Outline parse_outline(const Json& object) {
    Outline outline;
    read_numbers(object, {frame_key(outline.frame)}, {"cells"});
    for (const Json& entry : array_at(object, "cells")) {
        const bool is_run = holds_numbers(entry, 2, 2);
        const Json& value = is_run ? entry[1] : entry;
        const double count = is_run ? entry[0].get<double>() : 1;
        if (!value.is_number_integer() || std::abs(value.get<double>()) > Outline::sure || count < 1 ||
            count + static_cast<double>(outline.cells.size()) > outline_side * outline_side) {
            throw UsageError("its outline is damaged");
        }
        outline.cells.insert(outline.cells.end(), static_cast<size_t>(count), value.get<int8_t>());
    }
    return outline;
}

Selection parse_selection(const Json& object) {
    Selection selection{{parse_places(object, "points"), parse_places(object, "without")}};
    if (!member(object, "box").is_null()) {
        const std::vector<Point> corners = parse_places(object, "box");
        if (corners.size() != 2) throw UsageError(R"("box" must be two opposite corners, as [[x, y], [x, y]])");
        selection.prompts.box = {corners[0], corners[1]};
    }
    if (const std::optional<double> choice = number_at(object, "choice")) {
        if (*choice != 1 && *choice != 2 && *choice != 3) throw UsageError(R"("choice" must be 1, 2 or 3)");
        selection.choice = static_cast<int>(*choice);
    }
    if (const Json& outline = object_at(object, "outline"); !outline.is_null())
        selection.outline = parse_outline(outline);
    return selection;
}

Shape parse_shape(const Json& object) {
    if (!member(object, "shape").is_string()) throw UsageError(R"(it needs a "shape", such as "gradient")");
    Shape shape{.form = read_name<Form>(object, "shape", form_names),
                .combine = read_name<Combine>(object, "combine", combine_names),
                .invert = flag_at(object, "invert")};
    std::vector<std::string> known{"shape", "combine", "invert"};
    if (shape.form == Form::brush) known.emplace_back("strokes");
    if (shape.picks_by_value()) known.emplace_back("edges");
    if (shape.form == Form::object) {
        known.insert(known.end(), {"points", "without", "box", "choice", "outline"});
        shape.selection = {std::make_shared<const Selection>(parse_selection(object))};
    }
    shape.follows_edges = flag_at(object, "edges", shape.picks_by_value());
    read_numbers(object, number_keys(shape), known);
    read_objects(array_at(object, "strokes"), "stroke",
                 [&](const Json& stroke) { shape.strokes = shape.strokes.with(parse_stroke(stroke)); });
    return shape;
}

/// With only the digits that a float has.
WrittenJson json_float(float value) {
    std::array<char, 32> digits{};
    const char* const end = std::to_chars(digits.begin(), digits.end(), value).ptr;
    return json_number(read_number({digits.data(), end}).value_or(value));
}

void write_numbers(const std::vector<NumberKey>& keys, WrittenJson& object) {
    for (const NumberKey& key : keys) {
        WrittenJson numbers;
        for (const double* number : key.numbers) numbers.push_back(json_number(*number));
        object[key.name] = numbers.size() == 1 ? numbers[0] : numbers;
    }
}

WrittenJson json_of_stroke(Stroke stroke) {
    WrittenJson object;
    write_numbers(number_keys(stroke), object);
    if (stroke.erase) object["erase"] = true;
    WrittenJson& points = object["points"];
    for (const StrokePoint& point : stroke.points) {
        points.push_back(WrittenJson::array({json_float(point.x), json_float(point.y)}));
        if (point.pressure != 1) points.back().push_back(json_float(point.pressure));
    }
    return object;
}

/// A cell is a number, and a run of like ones is [count, cell].
WrittenJson json_of_outline(const Outline& outline) {
    WrittenJson object;
    if (Affine frame = outline.frame; frame != Affine()) write_numbers({frame_key(frame)}, object);
    WrittenJson& cells = object["cells"];
    for (auto first = outline.cells.begin(); first != outline.cells.end();) {
        const auto end = std::find_if(first, outline.cells.end(), [&](int8_t cell) { return cell != *first; });
        cells.push_back(end - first == 1 ? WrittenJson(*first) : WrittenJson::array({end - first, *first}));
        first = end;
    }
    return object;
}

void write_selection(const Selection& selection, WrittenJson& object) {
    const auto write_places = [&object](const char* key, std::span<const Point> places) {
        for (const Point place : places)
            object[key].push_back(WrittenJson::array({json_number(place.x), json_number(place.y)}));
    };
    write_places("points", selection.prompts.points);
    write_places("without", selection.prompts.without);
    if (selection.prompts.box) write_places("box", *selection.prompts.box);
    if (selection.choice != 0) object["choice"] = selection.choice;
    if (selection.outline) object["outline"] = json_of_outline(*selection.outline);
}

WrittenJson json_of_shape(Shape shape) {
    WrittenJson object{{"shape", form_names.at(static_cast<size_t>(shape.form))}};
    write_numbers(number_keys(shape), object);
    if (shape.combine != Combine::add) object["combine"] = combine_names.at(static_cast<size_t>(shape.combine));
    if (shape.invert) object["invert"] = true;
    if (shape.picks_by_value() && !shape.follows_edges) object["edges"] = false;
    if (shape.form == Form::object) write_selection(*shape.selection.content, object);
    for (const Stroke* stroke : shape.strokes.list()) object["strokes"].push_back(json_of_stroke(*stroke));
    return object;
}

}  // namespace

Mask parse_mask(const Json& shapes) {
    if (shapes.size() > max_shapes) throw UsageError("a mask holds at most " + std::to_string(max_shapes) + " shapes");
    Mask mask;
    read_objects(shapes, "mask shape", [&](const Json& shape) { mask.push_back(parse_shape(shape)); });
    return mask;
}

WrittenJson json_of(const Mask& mask) {
    WrittenJson shapes;
    for (const Shape& shape : mask) shapes.push_back(json_of_shape(shape));
    return shapes;
}

}  // namespace warpshop
