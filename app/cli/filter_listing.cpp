#include "app/cli/filter_listing.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <iomanip>
#include <sstream>

#include "gpu/core/text.h"

namespace warpshop {
namespace {

/// A Markdown file of gpu/filters; empty if there is none.
std::string documentation(const std::string& path) {
    QFile file(QString::fromStdString(":/definitions/" + path));
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : std::string();
}

std::string definition(const Filter& filter) {
    const std::string text = documentation(filter.id + "/definition.md");
    return text.empty() ? text : "\n" + text;
}

std::string accepted_values(const Parameter& parameter) {
    if (parameter.type == ParameterType::choice) return comma_list(parameter.choices);
    if (!parameter.is_number()) return describe_range(parameter);
    return format_value(parameter.min) + " to " + format_value(parameter.max) +
           (parameter.unit.empty() ? "" : " " + parameter.unit) +
           (parameter.type == ParameterType::integer ? ", whole" : "");
}

std::string launch_settings(const Variant& variant) {
    if (variant.takes_threads) return variant.takes_blocks ? " Takes `threads` and `blocks`." : " Takes `threads`.";
    return variant.takes_blocks ? " Takes `blocks`." : "";
}

std::string parameter_line(const Parameter& parameter) {
    std::ostringstream line;
    line << "    " << std::left << std::setw(23) << parameter.id + "=" + format_value(parameter.default_value) << ' '
         << accepted_values(parameter) << '\n';
    return line.str();
}

std::string table_cell(const std::string& text) {
    return QString::fromStdString(text).replace("|", "\\|").toStdString();
}

QJsonValue json_value(const Value& value) {
    if (const auto* number = std::get_if<double>(&value)) return *number;
    return QString::fromStdString(format_value(value));
}

QJsonObject parameter_json(const Parameter& parameter) {
    QJsonObject object{{"id", json_value(parameter.id)},
                       {"label", json_value(parameter.label)},
                       {"help", json_value(parameter.help)},
                       {"type", QString::fromUtf8(parameter_type_names.at(static_cast<size_t>(parameter.type)))},
                       {"default", json_value(parameter.default_value)}};
    if (!parameter.unit.empty()) object["unit"] = json_value(parameter.unit);
    if (parameter.type == ParameterType::choice) {
        QJsonArray choices;
        for (const std::string& choice : parameter.choices) choices << json_value(choice);
        object["choices"] = choices;
    } else {
        const bool points = parameter.type == ParameterType::points;
        object["min"] = points ? 0 : parameter.min;
        object["max"] = points ? 1 : parameter.max;
    }
    return object;
}

void write_markdown(std::ostream& page, const Filter& filter) {
    page << "\n## " << filter.id << "\n\n**" << filter.label << ".** " << filter.help << '\n';
    if (!filter.is_users()) page << "\n![Before and after](examples/" << filter.id << ".jpg)\n";
    page << definition(filter);
    if (!filter.parameters.empty()) page << "\n| parameter | default | values | meaning |\n|---|---|---|---|\n";
    for (const Parameter& parameter : filter.parameters) {
        page << "| `" << parameter.id << "` | `" << format_value(parameter.default_value) << "` | "
             << accepted_values(parameter) << " | " << table_cell(parameter.help) << " |\n";
    }
    page << "\n| variant | runs on | how it works |\n|---|---|---|\n";
    for (const Variant& variant : filter.variants) {
        page << "| `" << variant.id << "` | " << (variant.processor() == Processor::cuda ? "GPU" : "CPU") << " | "
             << table_cell(variant.help) << launch_settings(variant) << " |\n";
    }
}

}  // namespace

std::string filters_text(std::span<const Filter> filters) {
    std::string text;
    for (const Filter& filter : filters) {
        text += filter.id + ": " + filter.help + '\n';
        for (const Parameter& parameter : filter.parameters) text += parameter_line(parameter);
        std::vector<std::string> variants;
        for (const Variant& variant : filter.variants) variants.push_back(variant.id);
        text += parameter_line({.id = "variant",
                                .label = {},
                                .help = {},
                                .type = ParameterType::choice,
                                .default_value = "auto",
                                .choices = variants});
    }
    return text;
}

std::string filter_details(const Filter& filter) {
    std::string text = filter.id + ": " + filter.help + '\n' + definition(filter);
    if (!filter.parameters.empty()) text += "\nParameters, with their defaults:\n";
    for (const Parameter& parameter : filter.parameters)
        text += parameter_line(parameter) + "        " + parameter.help + '\n';
    text += "\nVariants:\n";
    for (const Variant& variant : filter.variants) {
        text += "    " + variant.id + (variant.processor() == Processor::cuda ? " (GPU)" : " (CPU)") + "\n        " +
                variant.help + launch_settings(variant) + '\n';
    }
    return text;
}

std::string filters_json(std::span<const Filter> filters) {
    QJsonArray list;
    for (const Filter& filter : filters) {
        QJsonArray variants;
        for (const Variant& variant : filter.variants) variants << json_value(variant.id);
        QJsonArray parameters;
        for (const Parameter& parameter : filter.parameters) parameters << parameter_json(parameter);
        list << QJsonObject{{"id", json_value(filter.id)},
                            {"label", json_value(filter.label)},
                            {"help", json_value(filter.help)},
                            {"variants", variants},
                            {"parameters", parameters}};
    }
    return QJsonDocument(list).toJson().toStdString();
}

std::string filters_markdown(std::span<const Filter> filters) {
    std::ostringstream page;
    page << "<!-- Made by `warpshop-cli filters --markdown` from gpu/filters: edit there. -->\n# Filters\n\n";
    std::vector<std::string> links;
    for (const Filter& filter : filters) links.push_back("[" + filter.id + "](#" + filter.id + ")");
    page << comma_list(links) << "\n\n" << documentation("conventions.md");
    for (const Filter& filter : filters) write_markdown(page, filter);
    return page.str();
}

}  // namespace warpshop
