#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include "app/recipe/json_text.h"
#include "app/recipe/mask_json.h"
#include "app/recipe/recipe.h"
#include "gpu/core/error.h"
#include "gpu/core/text.h"
#include "gpu/filters/placeholder.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

constexpr int newest_format = 2;
constexpr qsizetype max_format_1_bytes = qsizetype{1} << 20;

[[noreturn]] void refuse(const QString& message) { throw UsageError(message.toStdString()); }

int read_format(const QJsonObject& recipe) {
    const QJsonValue value = member(recipe, "warpshop", QJsonValue::Double, "the number of the format, 1 or 2");
    if (value.isNull()) refuse("not a Warpshop recipe: it lacks \"warpshop\": 2");
    if (const int format = value.toInt(); format >= 1 && format <= newest_format) return format;
    refuse(QString(value.toDouble() > newest_format
                       ? "recipe format %1 is newer than this Warpshop, which reads formats 1 to %2"
                       : "there is no recipe format %1; this Warpshop reads formats 1 to %2")
               .arg(value.toDouble())
               .arg(newest_format));
}

bool needs_format_2(const Stack& stack) {
    return stack.precision != Precision::file ||
           std::ranges::any_of(stack.steps, [](const Step& step) { return step != bare(step); });
}

/// `[[0, 0], [1, 1]]` as `0/0 1/1`; anything but pairs of numbers gives text that no parameter takes.
std::string points_text(const QJsonArray& pairs) {
    std::string text;
    for (const auto& element : pairs) {
        const QJsonArray pair = element.toArray();
        if (pair.size() != 2 || !pair[0].isDouble() || !pair[1].isDouble()) return "[...]";
        text += format_points({{pair[0].toDouble(), pair[1].toDouble()}}) + " ";
    }
    return text;
}

Value to_value(const QJsonValue& value) {
    if (value.isDouble()) return value.toDouble();
    if (value.isBool()) return value.toBool() ? "on" : "off";
    if (value.isArray()) return points_text(value.toArray());
    if (value.isString()) return value.toString().toStdString();
    return value.isObject() ? "{...}" : "null";
}

FilterPointer filter_or_placeholder(const std::string& id, const QJsonObject& step) {
    FilterPointer filter = look_up_filter(id);
    if (!filter) {
        const QJsonObject parameters = step["parameters"].toObject();
        std::vector<std::pair<std::string, Value>> values;
        for (const QString& key : parameters.keys()) values.emplace_back(key.toStdString(), to_value(parameters[key]));
        filter = missing_filter(id, values);
    }
    return with_missing_variant(filter, step["variant"].toString("auto").trimmed().toStdString());
}

Step parse_json_step(const QJsonValue& value, Unknown unknown) {
    if (!value.isObject()) refuse(R"(a step is an object such as {"filter": "box"})");
    const QJsonObject object = value.toObject();
    refuse_other_keys(object, {"filter", "enabled", "variant", "threads", "blocks", "parameters", "opacity", "blend",
                               "light", "mask"});
    const QJsonValue filter = member(object, "filter", QJsonValue::String, "a filter's name");
    if (filter.isNull()) refuse("\"filter\" is missing");

    const std::string id = filter.toString().trimmed().toStdString();
    Step step(unknown == Unknown::refuse ? find_filter(id) : filter_or_placeholder(id, object));
    step.enabled = member(object, "enabled", QJsonValue::Bool, "true or false").toBool(true);
    for (const char* key : {"variant", "threads", "blocks", "opacity", "blend", "light"}) {
        if (object.contains(key) && !object[key].isNull()) step.set(key, to_value(object[key]));
    }
    const QJsonObject parameters = member(object, "parameters", QJsonValue::Object, "an object").toObject();
    for (auto entry = parameters.begin(); entry != parameters.end(); ++entry) {
        step.set(entry.key().toStdString(), to_value(entry.value()));
    }
    step.set_mask(parse_mask(member(object, "mask", QJsonValue::Array, "an array of shapes").toArray()));
    return step;
}

std::vector<Step> parse_json_steps(const QJsonObject& recipe, Unknown unknown) {
    const QJsonValue member_value = member(recipe, "steps", QJsonValue::Array, "an array");
    if (member_value.isNull()) refuse("\"steps\" is missing");
    const QJsonArray array = member_value.toArray();
    if (static_cast<size_t>(array.size()) > max_steps) {
        refuse(QString("a recipe holds at most %1 steps, not %2").arg(max_steps).arg(array.size()));
    }
    std::vector<Step> steps;
    for (const auto& element : array) {
        try {
            steps.push_back(parse_json_step(element, unknown));
        } catch (const UsageError& error) {
            throw UsageError("step " + std::to_string(steps.size() + 1) + ": " + error.what());
        }
    }
    check_limits(steps);
    return steps;
}

QByteArray json_string(const QString& text) {
    return QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact).sliced(1).chopped(1);
}

QByteArray json_member(const std::string& key, const Value& value) {
    const QString written = QString::fromStdString(format_value(value));
    return json_string(QString::fromStdString(key)) + ": " +
           (std::holds_alternative<double>(value) ? written.toUtf8() : json_string(written));
}

/// Every parameter is written, so that the file shows what can be changed.
QByteArray format_json_step(const Step& step) {
    QByteArray text = "{\"filter\": " + json_string(QString::fromStdString(step.filter->id));
    if (!step.enabled) text += ", \"enabled\": false";
    if (step.variant != "auto") text += ", \"variant\": " + json_string(QString::fromStdString(step.variant));
    if (step.threads != 0) text += ", \"threads\": " + QByteArray::number(step.threads);
    if (step.blocks != 0) text += ", \"blocks\": " + QByteArray::number(step.blocks);
    QByteArrayList parameters;
    for (const Parameter& parameter : step.filter->parameters) {
        parameters << json_member(parameter.id, step.value(parameter.id));
    }
    for (const auto& [id, value] : step.tuning) parameters << json_member(id, static_cast<double>(value));
    if (!parameters.isEmpty()) text += ", \"parameters\": {" + parameters.join(", ") + "}";
    for (const Parameter& setting : settings_of(*step.filter)) {
        const Value value = step.setting(setting.id);
        if (value != setting.default_value) text += ", " + json_member(setting.id, value);
    }
    if (!step.mask.empty()) text += ", \"mask\": " + format_mask(step.mask);
    return text + "}";
}

}  // namespace

Recipe parse_recipe(const QByteArray& json, const QString& folder, Unknown unknown) {
    if (json.size() > max_recipe_bytes) refuse("a recipe holds at most 128 MB");
    const QJsonObject object = parse_json_object(json);
    if (read_format(object) == 1 && json.size() > max_format_1_bytes) refuse("a recipe of format 1 holds at most 1 MB");
    refuse_other_keys(object, {"warpshop", "source", "source_sha256", "precision", "steps"});
    const QString precision = member(object, "precision", QJsonValue::String, "file or full").toString("file");

    Recipe recipe{.source = member(object, "source", QJsonValue::String, "a file's name").toString(),
                  .source_sha256 = member(object, "source_sha256", QJsonValue::String, "text").toString().toLower(),
                  .stack = {parse_json_steps(object, unknown), parse_precision(precision.toStdString())}};
    if (!recipe.source.isEmpty() && !recipe.source.startsWith('/') && !folder.isEmpty()) {
        recipe.source = QDir::cleanPath(QDir(folder).absolutePath() + '/' + recipe.source);
    }
    if (!QRegularExpression("\\A([0-9a-f]{64})?\\z").match(recipe.source_sha256).hasMatch()) {
        refuse("\"source_sha256\" must be 64 hexadecimal digits");
    }
    return recipe;
}

QByteArray format_recipe(const Recipe& recipe, const QString& folder) {
    // Earlier releases can open what they understand.
    QByteArray text = "{\n  \"warpshop\": " + QByteArray::number(needs_format_2(recipe.stack) ? 2 : 1) + ",\n";
    if (recipe.stack.precision == Precision::full) text += "  \"precision\": \"full\",\n";
    if (!recipe.source.isEmpty()) {
        const bool relative = !folder.isEmpty() && recipe.source.startsWith('/');
        text +=
            "  \"source\": " + json_string(relative ? QDir(folder).relativeFilePath(recipe.source) : recipe.source) +
            ",\n";
    }
    if (!recipe.source_sha256.isEmpty()) text += "  \"source_sha256\": " + json_string(recipe.source_sha256) + ",\n";
    QByteArrayList steps;
    for (const Step& step : recipe.stack.steps) steps << "\n    " + format_json_step(step);
    return text + "  \"steps\": [" + steps.join(',') + "\n  ]\n}\n";
}

}  // namespace warpshop
