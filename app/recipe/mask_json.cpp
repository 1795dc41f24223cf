#include "app/recipe/mask_json.h"

#include <algorithm>
#include <charconv>
#include <span>

#include "app/recipe/json_text.h"
#include "gpu/core/error.h"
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
            break;
    }
    return {};
}

std::vector<NumberKey> number_keys(Stroke& stroke) {
    return {{"radius", {&stroke.radius}}, {"hardness", {&stroke.hardness}, false}, {"flow", {&stroke.flow}, false}};
}

bool holds_numbers(const QJsonArray& array, qsizetype least, qsizetype most) {
    return array.size() >= least && array.size() <= most &&
           std::all_of(array.begin(), array.end(), [](const auto& element) { return element.isDouble(); });
}

void read_numbers(const QJsonObject& object, const std::vector<NumberKey>& keys, std::vector<std::string> known) {
    for (const NumberKey& key : keys) known.push_back(key.name);
    refuse_other_keys(object, known);
    for (const NumberKey& key : keys) {
        const QJsonValue value = object[QString::fromStdString(key.name)];
        if (value.isUndefined() || value.isNull()) {
            if (key.is_required) throw UsageError('"' + key.name + "\" is missing");
            continue;
        }
        const qsizetype count = std::ssize(key.numbers);
        const QJsonArray given = count == 1 ? QJsonArray() << value : value.toArray();
        if (!holds_numbers(given, count, count)) {
            throw UsageError('"' + key.name + "\" must be " +
                             (count == 1 ? "a number" : "an array of " + std::to_string(count) + " numbers"));
        }
        for (qsizetype index = 0; index < count; ++index) *key.numbers[index] = given[index].toDouble();
    }
}

template <class Enum>
Enum read_name(const QJsonObject& object, const std::string& key, std::span<const std::string_view> names) {
    const std::string wanted = "one of " + comma_list({names.begin(), names.end()});
    const QJsonValue value = member(object, key.c_str(), QJsonValue::String, wanted.c_str());
    if (value.isNull()) return {};
    const std::string name = value.toString().toStdString();
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw UsageError('"' + key + "\" must be " + wanted + ", not " + in_quotes(name));
    return static_cast<Enum>(found - names.begin());
}

/// Calls `read` with each object, and names the one that it refuses.
template <class Read>
void read_objects(const QJsonArray& array, const std::string& noun, const Read& read) {
    for (qsizetype index = 0; index < array.size(); ++index) {
        try {
            if (!array[index].isObject()) throw UsageError("it must be an object");
            read(array[index].toObject());
        } catch (const UsageError& error) {
            throw UsageError(noun + ' ' + std::to_string(index + 1) + ": " + error.what());
        }
    }
}

Stroke parse_stroke(const QJsonObject& object) {
    Stroke stroke;
    read_numbers(object, number_keys(stroke), {"points", "erase"});
    stroke.erase = member(object, "erase", QJsonValue::Bool, "true or false").toBool();
    const QJsonArray points = member(object, "points", QJsonValue::Array, "an array").toArray();
    for (const auto& element : points) {
        const QJsonArray point = element.toArray();
        if (!holds_numbers(point, 2, 3)) throw UsageError("each of \"points\" must be [x, y] or [x, y, pressure]");
        const auto number = [&](int index) { return static_cast<float>(point.at(index).toDouble(1)); };
        stroke.points.push_back({number(0), number(1), number(2)});
    }
    check_stroke(stroke);
    return stroke;
}

Shape parse_shape(const QJsonObject& object) {
    if (!object["shape"].isString()) throw UsageError(R"(it needs a "shape", such as "gradient")");
    Shape shape{.form = read_name<Form>(object, "shape", form_names),
                .combine = read_name<Combine>(object, "combine", combine_names),
                .invert = member(object, "invert", QJsonValue::Bool, "true or false").toBool()};
    std::vector<std::string> known{"shape", "combine", "invert"};
    if (shape.form == Form::brush) known.emplace_back("strokes");
    read_numbers(object, number_keys(shape), known);
    read_objects(member(object, "strokes", QJsonValue::Array, "an array").toArray(), "stroke",
                 [&](const QJsonObject& stroke) { shape.strokes = shape.strokes.with(parse_stroke(stroke)); });
    return shape;
}

/// The fewest digits that read back as the same value.
template <class Real>
QByteArray json_number(Real value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data()};
}

QByteArray format_numbers(const std::vector<NumberKey>& keys) {
    QByteArray text;
    for (const NumberKey& key : keys) {
        QByteArrayList numbers;
        for (const double* number : key.numbers) numbers << json_number(*number);
        text += ", \"" + QByteArray::fromStdString(key.name) +
                "\": " + (numbers.size() == 1 ? numbers[0] : '[' + numbers.join(", ") + ']');
    }
    return text;
}

QByteArray format_stroke(Stroke stroke) {
    QByteArray text = "{\"points\": [";
    for (const StrokePoint& point : stroke.points) {
        if (&point != stroke.points.data()) text += ',';
        text += '[' + json_number(point.x) + ',' + json_number(point.y);
        text += point.pressure == 1 ? QByteArray("]") : ',' + json_number(point.pressure) + ']';
    }
    return text + ']' + format_numbers(number_keys(stroke)) + (stroke.erase ? ", \"erase\": true}" : "}");
}

QByteArray format_shape(Shape shape) {
    const auto quoted = [](std::string_view name) { return '"' + QByteArrayView(name).toByteArray() + '"'; };
    QByteArray text =
        "{\"shape\": " + quoted(form_names.at(static_cast<size_t>(shape.form))) + format_numbers(number_keys(shape));
    if (shape.combine != Combine::add)
        text += ", \"combine\": " + quoted(combine_names.at(static_cast<size_t>(shape.combine)));
    if (shape.invert) text += ", \"invert\": true";
    if (shape.form != Form::brush) return text + '}';
    QByteArrayList strokes;
    for (const Stroke* stroke : shape.strokes.list()) strokes << "\n        " + format_stroke(*stroke);
    return text + ", \"strokes\": [" + strokes.join(',') + "]}";
}

}  // namespace

Mask parse_mask(const QJsonArray& shapes) {
    if (std::cmp_greater(shapes.size(), max_shapes))
        throw UsageError("a mask holds at most " + std::to_string(max_shapes) + " shapes");
    Mask mask;
    read_objects(shapes, "mask shape", [&](const QJsonObject& shape) { mask.push_back(parse_shape(shape)); });
    return mask;
}

QByteArray format_mask(const Mask& mask) {
    QByteArrayList shapes;
    for (const Shape& shape : mask) shapes << "\n      " + format_shape(shape);
    return '[' + shapes.join(',') + ']';
}

}  // namespace warpshop
