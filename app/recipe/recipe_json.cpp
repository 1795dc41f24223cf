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

constexpr int newest_format = 3;

[[noreturn]] void refuse(const QString& message) { throw UsageError(message.toStdString()); }

int read_format(const QJsonObject& recipe) {
    const QJsonValue value = member(recipe, "warpshop", QJsonValue::Double, "the number of the format, 1 to 3");
    if (value.isNull()) refuse("not a Warpshop recipe: it lacks \"warpshop\": 3");
    if (const int format = value.toInt(); format >= 1 && format <= newest_format) return format;
    refuse(QString(value.toDouble() > newest_format
                       ? "recipe format %1 is newer than this Warpshop, which reads formats 1 to %2"
                       : "there is no recipe format %1; this Warpshop reads formats 1 to %2")
               .arg(value.toDouble())
               .arg(newest_format));
}

/// States what formats 1 and 2 left to defaults that have changed, so that they give the picture that they gave.
QJsonObject migrated(QJsonObject recipe) {
    if (read_format(recipe) == newest_format) return recipe;
    if (recipe.value("precision").isNull() || !recipe.contains("precision")) recipe["precision"] = "file";
    QJsonArray steps = recipe.value("steps").toArray();
    for (QJsonValueRef element : steps) {
        QJsonObject step = element.toObject();
        const QString filter = step.value("filter").toString().trimmed();
        const QJsonValue given = step.value("parameters");
        // What is malformed stays so, and is refused later.
        if ((filter != u"pixelate" && filter != u"fill") ||
            !(given.isObject() || given.isUndefined() || given.isNull()))
            continue;
        QJsonObject parameters = given.toObject();
        if (filter == u"pixelate" && !parameters.contains("size")) parameters["size"] = 16;
        const auto is_brush = [](const QJsonValue& shape) { return shape["shape"] == "brush"; };
        const QJsonArray mask = step.value("mask").toArray();
        if (std::any_of(mask.begin(), mask.end(), is_brush)) parameters["brush"] = "soft";
        step["parameters"] = parameters;
        element = step;
    }
    if (!steps.isEmpty()) recipe["steps"] = steps;
    return recipe;
}

QString read_hash(const QJsonObject& recipe, const QString& key, int digits) {
    QString hash = member(recipe, key, QJsonValue::String, "text").toString().toLower();
    if (!QRegularExpression(QStringLiteral("\\A([0-9a-f]{%1})?\\z").arg(digits)).match(hash).hasMatch())
        refuse(QStringLiteral("\"%1\" must be %2 hexadecimal digits").arg(key).arg(digits));
    return hash;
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
    const QJsonObject object = migrated(parse_json_object(json));
    refuse_other_keys(object, {"warpshop", "source", "source_sha256", "source_pixels", "precision", "strip", "steps"});
    const QString precision = member(object, "precision", QJsonValue::String, "file or full").toString("full");
    const QString strip = member(object, "strip", QJsonValue::String, "none, gps, private or all").toString("none");
    Recipe recipe{.source = member(object, "source", QJsonValue::String, "a file's name").toString(),
                  .fingerprint = {read_hash(object, "source_sha256", 64), read_hash(object, "source_pixels", 32)},
                  .stack = {parse_json_steps(object, unknown), parse_precision(precision.toStdString())},
                  .strip = parse_strip(strip.toStdString())};
    if (!recipe.source.isEmpty() && !recipe.source.startsWith('/') && !folder.isEmpty()) {
        recipe.source = QDir::cleanPath(QDir(folder).absolutePath() + '/' + recipe.source);
    }
    return recipe;
}

QByteArray format_recipe(const Recipe& recipe, const QString& folder) {
    QByteArray text = "{\n  \"warpshop\": " + QByteArray::number(newest_format) + ",\n";
    const auto add = [&text](const QByteArray& key, const QString& value) {
        if (!value.isEmpty()) text += "  \"" + key + "\": " + json_string(value) + ",\n";
    };
    add("precision", recipe.stack.precision == Precision::full ? "full" : "file");
    if (recipe.strip != Strip::none) add("strip", QString::fromUtf8(strip_names.at(static_cast<size_t>(recipe.strip))));
    const bool relative = !folder.isEmpty() && recipe.source.startsWith('/');
    add("source", relative ? QDir(folder).relativeFilePath(recipe.source) : recipe.source);
    add("source_sha256", recipe.fingerprint.file);
    add("source_pixels", recipe.fingerprint.pixels);
    QByteArrayList steps;
    for (const Step& step : recipe.stack.steps) steps << "\n    " + format_json_step(step);
    return text + "  \"steps\": [" + steps.join(',') + "\n  ]\n}\n";
}

}  // namespace warpshop
