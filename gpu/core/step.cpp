#include "gpu/core/step.h"

#include <algorithm>
#include <limits>
#include <set>

#include "gpu/core/error.h"
#include "gpu/core/registry.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

size_t parameter_index(const Filter& filter, std::string_view id) {
    std::vector<std::string> known;
    for (size_t index = 0; index < filter.parameters.size(); ++index) {
        if (filter.parameters[index].id == id) return index;
    }
    for (const Parameter& parameter : filter.parameters) known.push_back(parameter.id);
    throw UsageError(filter.id + ": unknown parameter " + in_quotes(id) + "; it has " +
                     (known.empty() ? "none" : comma_list(known)));
}

Value checked_for(const Filter& filter, const Parameter& parameter, const Value& value) {
    try {
        return checked_value(parameter, value);
    } catch (const UsageError& error) {
        throw UsageError(filter.id + ": " + error.what());
    }
}

/// The device's own limit is applied when the variant is chosen.
int launch_count(const Filter& filter, std::string_view id, const Value& value) {
    const Parameter count{.id = std::string(id),
                          .label = {},
                          .help = {},
                          .type = ParameterType::integer,
                          .max = std::numeric_limits<int>::max()};
    return static_cast<int>(std::get<double>(checked_for(filter, count, value)));
}

}  // namespace

Step::Step(const Filter& declaration) : filter(&declaration) {
    for (const Parameter& parameter : declaration.parameters) values.push_back(parameter.default_value);
}

const Value& Step::value(std::string_view id) const { return values[parameter_index(*filter, id)]; }

double Step::number(std::string_view id) const { return std::get<double>(value(id)); }

int Step::integer(std::string_view id) const { return static_cast<int>(number(id)); }

const std::string& Step::text(std::string_view id) const { return std::get<std::string>(value(id)); }

int Step::choice_index(std::string_view id) const {
    const auto& choices = filter->parameters[parameter_index(*filter, id)].choices;
    return static_cast<int>(std::find(choices.begin(), choices.end(), text(id)) - choices.begin());
}

void Step::set(std::string_view id, const Value& new_value) {
    if (id == "variant") {
        const std::string name(trimmed(format_value(new_value)));
        variant = name == "auto" ? name : find_variant(*filter, name).id;
    } else if (id == "threads") {
        threads = launch_count(*filter, id, new_value);
    } else if (id == "blocks") {
        blocks = launch_count(*filter, id, new_value);
    } else {
        const size_t index = parameter_index(*filter, id);
        values[index] = checked_for(*filter, filter->parameters[index], new_value);
    }
}

Step parse_step(std::string_view text) {
    const size_t colon = text.find(':');
    Step step(find_filter(trimmed(text.substr(0, colon))));
    if (colon == std::string_view::npos) return step;

    std::set<std::string_view> given;
    for (const std::string_view piece : split_text(text.substr(colon + 1), ',')) {
        const std::string_view setting = trimmed(piece);
        if (setting.empty()) continue;
        const size_t equals = setting.find('=');
        if (equals == std::string_view::npos) {
            const bool after_decimal_comma = !given.empty() && setting.front() >= '0' && setting.front() <= '9';
            throw UsageError(step.filter->id + ": expected NAME=VALUE, not " + in_quotes(setting) +
                             (after_decimal_comma ? "; write decimals with a point, and points with spaces" : ""));
        }
        const std::string_view id = trimmed(setting.substr(0, equals));
        if (!given.insert(id).second) throw UsageError(step.filter->id + ": " + std::string(id) + " is given twice");
        step.set(id, std::string(setting.substr(equals + 1)));
    }
    return step;
}

std::string format_step(const Step& step) {
    std::string settings;
    const auto add = [&](const std::string& id, const std::string& value) {
        settings += (settings.empty() ? ":" : ",") + id + "=" + value;
    };
    for (size_t index = 0; index < step.values.size(); ++index) {
        const Parameter& parameter = step.filter->parameters[index];
        if (step.values[index] != parameter.default_value) add(parameter.id, format_value(step.values[index]));
    }
    if (step.variant != "auto") add("variant", step.variant);
    if (step.threads != 0) add("threads", std::to_string(step.threads));
    if (step.blocks != 0) add("blocks", std::to_string(step.blocks));
    return step.filter->id + settings;
}

}  // namespace warpshop
