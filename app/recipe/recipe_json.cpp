#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include "app/recipe/json_text.h"
#include "app/recipe/recipe.h"
#include "gpu/core/error.h"
#include "gpu/core/registry.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

constexpr int recipe_format = 1;

[[noreturn]] void refuse(const QString& message) { throw UsageError(message.toStdString()); }

/// A misspelt key must not pass for one that was left out.
void refuse_other_keys(const QJsonObject& object, const std::vector<std::string>& known) {
    for (const QString& key : object.keys()) {
        if (std::find(known.begin(), known.end(), key.toStdString()) == known.end()) {
            throw UsageError("unknown key " + in_quotes(key.toStdString()) + "; the keys are " + comma_list(known));
        }
    }
}

/// Null where it is missing.
QJsonValue member(const QJsonObject& object, const QString& key, QJsonValue::Type type, const QString& wanted) {
    QJsonValue value = object[key];
    if (value.isNull() || value.isUndefined()) return {};
    if (value.type() != type) refuse(QString("\"%1\" must be %2").arg(key, wanted));
    return value;
}

void check_format(const QJsonObject& recipe) {
    const QJsonValue format = member(recipe, "warpshop", QJsonValue::Double, "the number of the format, 1");
    if (format.isNull()) refuse("not a Warpshop recipe: it lacks \"warpshop\": 1");
    if (format.toDouble() == recipe_format) return;
    refuse(QString(format.toDouble() > recipe_format
                       ? "recipe format %1 is newer than this Warpshop, which reads format %2"
                       : "there is no recipe format %1; this Warpshop reads format %2")
               .arg(format.toDouble())
               .arg(recipe_format));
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

Step parse_json_step(const QJsonValue& value) {
    if (!value.isObject()) refuse(R"(a step is an object such as {"filter": "box"})");
    const QJsonObject object = value.toObject();
    refuse_other_keys(object, {"filter", "enabled", "variant", "threads", "blocks", "parameters"});
    const QJsonValue filter = member(object, "filter", QJsonValue::String, "a filter's name");
    if (filter.isNull()) refuse("\"filter\" is missing");

    Step step(find_filter(trimmed(filter.toString().toStdString())));
    step.enabled = member(object, "enabled", QJsonValue::Bool, "true or false").toBool(true);
    for (const char* key : {"variant", "threads", "blocks"}) {
        if (object.contains(key) && !object[key].isNull()) step.set(key, to_value(object[key]));
    }
    const QJsonObject parameters = member(object, "parameters", QJsonValue::Object, "an object").toObject();
    for (auto entry = parameters.begin(); entry != parameters.end(); ++entry) {
        step.set(entry.key().toStdString(), to_value(entry.value()));
    }
    return step;
}

std::vector<Step> parse_json_steps(const QJsonObject& recipe) {
    const QJsonValue member_value = member(recipe, "steps", QJsonValue::Array, "an array");
    if (member_value.isNull()) refuse("\"steps\" is missing");
    const QJsonArray array = member_value.toArray();
    if (static_cast<size_t>(array.size()) > max_steps) {
        refuse(QString("a recipe holds at most %1 steps, not %2").arg(max_steps).arg(array.size()));
    }
    std::vector<Step> steps;
    for (const auto& element : array) {
        try {
            steps.push_back(parse_json_step(element));
        } catch (const UsageError& error) {
            throw UsageError("step " + std::to_string(steps.size() + 1) + ": " + error.what());
        }
    }
    return steps;
}

QByteArray json_string(const QString& text) {
    return QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact).sliced(1).chopped(1);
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
        const Value& value = step.value(parameter.id);
        const QString written = QString::fromStdString(format_value(value));
        parameters << json_string(QString::fromStdString(parameter.id)) + ": " +
                          (std::holds_alternative<double>(value) ? written.toUtf8() : json_string(written));
    }
    if (!parameters.isEmpty()) text += ", \"parameters\": {" + parameters.join(", ") + "}";
    return text + "}";
}

}  // namespace

Recipe parse_recipe(const QByteArray& json, const QString& folder) {
    if (json.size() > max_recipe_bytes) refuse("a recipe holds at most 1 MB");
    const QJsonObject object = parse_json_object(json);
    check_format(object);
    refuse_other_keys(object, {"warpshop", "source", "source_sha256", "steps"});

    Recipe recipe{.source = member(object, "source", QJsonValue::String, "a file's name").toString(),
                  .source_sha256 = member(object, "source_sha256", QJsonValue::String, "text").toString().toLower(),
                  .steps = parse_json_steps(object)};
    if (!recipe.source.isEmpty() && !recipe.source.startsWith('/') && !folder.isEmpty()) {
        recipe.source = QDir::cleanPath(QDir(folder).absolutePath() + '/' + recipe.source);
    }
    if (!QRegularExpression("\\A([0-9a-f]{64})?\\z").match(recipe.source_sha256).hasMatch()) {
        refuse("\"source_sha256\" must be 64 hexadecimal digits");
    }
    return recipe;
}

QByteArray format_recipe(const Recipe& recipe, const QString& folder) {
    QByteArray text = "{\n  \"warpshop\": " + QByteArray::number(recipe_format) + ",\n";
    if (!recipe.source.isEmpty()) {
        const bool relative = !folder.isEmpty() && recipe.source.startsWith('/');
        text +=
            "  \"source\": " + json_string(relative ? QDir(folder).relativeFilePath(recipe.source) : recipe.source) +
            ",\n";
    }
    if (!recipe.source_sha256.isEmpty()) text += "  \"source_sha256\": " + json_string(recipe.source_sha256) + ",\n";
    QByteArrayList steps;
    for (const Step& step : recipe.steps) steps << "\n    " + format_json_step(step);
    return text + "  \"steps\": [" + steps.join(',') + "\n  ]\n}\n";
}

}  // namespace warpshop
