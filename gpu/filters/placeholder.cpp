#include "gpu/filters/placeholder.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

Variant missing_variant(const std::string& id, Role role) {
    return {.id = id,
            .help = "Its file is not installed.",
            .role = role,
            .takes_threads = true,
            .takes_blocks = true,
            .is_missing = true};
}

bool has_variant(const Filter& filter, const std::string& id) {
    return id == "auto" || std::ranges::count(filter.variants, id, &Variant::id) > 0;
}

std::vector<std::pair<std::string, Value>> named_values(const Step& step) {
    std::vector<std::pair<std::string, Value>> values;
    for (const Parameter& parameter : step.filter->parameters)
        values.emplace_back(parameter.id, step.value(parameter.id));
    return values;
}

Step rebound_step(Step step) {
    for (Step& member : step.members) member = rebound_step(std::move(member));
    if (step.is_group()) return step;
    FilterPointer filter = look_up_filter(step.filter->id);
    if (filter == step.filter || (!filter && step.filter->is_missing)) return step;
    const auto values = named_values(step);
    if (!filter) filter = missing_filter(step.filter->id, values);
    step.filter = with_missing_variant(std::move(filter), step.variant);
    step.values = Step(step.filter).values;
    for (const auto& [id, value] : step.filter->is_missing ? decltype(values)() : values) {
        try {
            step.set(id, value);
        } catch (const UsageError&) {
            continue;  // The file no longer declares it so.
        }
    }
    return with_variant(step, step.variant);
}

}  // namespace

FilterPointer missing_filter(const std::string& id, const std::vector<std::pair<std::string, Value>>& values) {
    Filter filter{.id = id,
                  .label = id + " (not installed)",
                  .help = "The step keeps its values until a file declares this filter.",
                  .variants = {missing_variant("cpu", Role::cpu), missing_variant("gpu", Role::tuned)},
                  .is_missing = true};
    for (const auto& [name, value] : values) {
        Parameter& parameter =
            filter.parameters.emplace_back(Parameter{.id = name, .label = name, .help = {}, .default_value = value});
        if (const auto* number = std::get_if<double>(&value)) {
            parameter.min = parameter.max = *number;
        } else {
            parameter.type = ParameterType::choice;
            parameter.choices = {format_value(value)};
            parameter.default_value = parameter.choices.front();
        }
    }
    return std::make_shared<const Filter>(std::move(filter));
}

FilterPointer with_missing_variant(FilterPointer filter, const std::string& variant) {
    if (has_variant(*filter, variant)) return filter;
    Filter extended = *filter;
    extended.variants.push_back(missing_variant(variant, Role::user));
    return std::make_shared<const Filter>(std::move(extended));
}

Stack rebound(Stack stack) {
    for (Step& step : stack.steps) step = rebound_step(std::move(step));
    return stack;
}

}  // namespace warpshop
