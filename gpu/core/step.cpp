#include "gpu/core/step.h"

#include <algorithm>
#include <iomanip>
#include <limits>
#include <set>
#include <sstream>

#include "gpu/core/capture.h"
#include "gpu/core/error.h"
#include "gpu/core/filter.h"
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

const Parameter* find_setting(std::string_view id) {
    const auto found = std::ranges::find(all_settings(), id, &Parameter::id);
    return found == all_settings().end() ? nullptr : &*found;
}

bool takes_setting(const Filter& filter, std::string_view id) {
    return filter.warp == nullptr || (id == "light" && filter.resamples);
}

void require_setting(const Filter& filter, std::string_view id) {
    if (takes_setting(filter, id)) return;
    throw UsageError(filter.id + ": it moves pixels, so it takes no " + std::string(id));
}

void assign_setting(Step& step, const Parameter& setting, const Value& new_value) {
    const Value value = checked_for(*step.filter, setting, new_value);
    if (value != setting.default_value) require_setting(*step.filter, setting.id);
    const auto choice = std::ranges::find(setting.choices, format_value(value)) - setting.choices.begin();
    if (setting.id == "opacity") step.opacity = std::get<double>(value);
    if (setting.id == "blend") step.blend = static_cast<BlendMode>(choice);
    if (setting.id == "light") step.light = static_cast<Light>(choice);
    if (setting.id == "color-space") step.color_space = static_cast<ColorSpace>(choice);
}

/// Takes a setting's value off the front. Free text runs on over commas until the next `NAME=`, or stands in quotes.
std::string take_value(std::string_view& text, bool is_free) {
    if (is_free && text.starts_with('"')) {
        std::istringstream stream{std::string(text)};
        std::string value;
        if (stream >> std::quoted(value) && (stream.peek() == ',' || stream.eof())) {
            text.remove_prefix(stream.eof() ? text.size() : static_cast<size_t>(stream.tellg()));
            return value;
        }
    }
    size_t end = text.find(',');
    while (is_free && end != std::string_view::npos && end + 1 < text.size()) {
        const size_t next = text.find_first_of(",=", end + 1);
        if (next != std::string_view::npos && text[next] == '=') break;
        end = next;
    }
    const std::string_view value = text.substr(0, end);
    text.remove_prefix(value.size());
    return std::string(value);
}

/// As take_value reads it back.
std::string typed_value(const Parameter& parameter, const Value& value) {
    std::string text = format_value(value);
    if (!parameter.is_free_text() || (!text.starts_with('"') && text.find(',') == std::string::npos)) return text;
    std::ostringstream stream;
    stream << std::quoted(text);
    return stream.str();
}

/// A group's mask counts for each of its members.
bool would_hide(const Step& step, bool is_masked = false, bool is_blended = false) {
    is_masked = is_masked || !step.mask.empty();
    is_blended = is_blended || step.is_blended();
    if (step.is_group()) {
        return std::ranges::any_of(step.members, [&](const Step& member) {
            return member.enabled && would_hide(member, is_masked, is_blended);
        });
    }
    const Hiding hiding = step.filter->hiding;
    if (hiding == Hiding::removes) return step.filter->fills_mask || step.values != Step(step.filter).values;
    // With no mask, a fill that is blended in only tints.
    return hiding != Hiding::none && (is_masked || (hiding == Hiding::covers && !is_blended));
}

}  // namespace

const std::vector<Parameter>& all_settings() {
    static const std::vector<Parameter> settings{
        {"opacity", "Opacity", "How much of the step's result replaces its input.", ParameterType::real, 1.0, 0, 1},
        {.id = "blend",
         .label = "Blend",
         .help = "How the step's result is combined with its input.",
         .type = ParameterType::choice,
         .default_value = "normal",
         .choices = {"normal", "multiply", "screen", "overlay", "soft-light", "darken", "lighten", "difference",
                     "color", "luminosity"}},
        {.id = "light",
         .label = "Light",
         .help = "Whether the filter works on the stored values or on linear light.",
         .type = ParameterType::choice,
         .default_value = "stored",
         .choices = {"stored", "linear"}},
        {.id = "color-space",
         .label = "Colours",
         .help = "managed gives typed colours, luma and masks the same meaning in every picture. stored takes the "
                 "values as they are.",
         .type = ParameterType::choice,
         .default_value = "managed",
         .choices = {"managed", "stored"}},
    };
    return settings;
}

std::vector<Parameter> settings_of(const Filter& filter) {
    std::vector<Parameter> settings = all_settings();
    std::erase_if(settings, [&](const Parameter& setting) { return !takes_setting(filter, setting.id); });
    return settings;
}

bool takes_mask(const Filter& filter) { return takes_setting(filter, "mask"); }

const Sensor* CaptureOfStep::sensor() const { return facts && facts->sensor ? &*facts->sensor : nullptr; }

Step::Step(FilterPointer declaration) : filter(std::move(declaration)) {
    for (const Parameter& parameter : filter->parameters) values.push_back(parameter.default_value);
}

bool Step::is_group() const { return filter->id == group_id && !filter->is_users(); }

const std::string& Step::label() const { return name.empty() ? filter->label : name; }

bool Step::hides() const { return enabled && would_hide(*this); }

bool Step::belongs_to_one_picture() const {
    return filter->warp != nullptr || !mask.empty() || would_hide(*this) ||
           std::ranges::any_of(members, &Step::belongs_to_one_picture) || filter->place != nullptr;
}

Value Step::setting(std::string_view id) const {
    if (id == "opacity") return opacity;
    if (id == "color-space") return find_setting(id)->choices.at(static_cast<size_t>(color_space));
    return find_setting(id)->choices.at(id == "blend" ? static_cast<size_t>(blend) : static_cast<size_t>(light));
}

Colors Step::colors_of(const ImageInfo& picture) const {
    return color_space == ColorSpace::managed ? picture.colors : Colors{picture.colors.working_gamma()};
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
        const std::string wanted(trimmed(format_value(new_value)));
        variant = wanted == "auto" ? wanted : find_variant(*filter, wanted).id;
    } else if (id == "threads") {
        threads = launch_count(*filter, id, new_value);
    } else if (id == "blocks") {
        blocks = launch_count(*filter, id, new_value);
    } else if (filter->find_constant(id) != nullptr) {
        tuning[std::string(id)] = launch_count(*filter, id, new_value);
    } else if (const Parameter* declared = find_setting(id)) {
        assign_setting(*this, *declared, new_value);
    } else {
        const size_t index = parameter_index(*filter, id);
        values[index] = checked_for(*filter, filter->parameters[index], new_value);
    }
}

void Step::set_mask(Mask shapes) {
    if (!shapes.empty()) require_setting(*filter, "mask");
    check_mask(shapes);
    mask = std::move(shapes);
}

Step bare(const Step& step) {
    Step alone(step.filter);
    alone.values = step.values;
    alone.color_space = step.color_space;
    alone.enabled = step.enabled;
    alone.variant = step.variant;
    alone.threads = step.threads;
    alone.blocks = step.blocks;
    alone.tuning = step.tuning;
    alone.capture = step.capture;
    alone.members = step.members;
    return alone;
}

Step with_variant(Step step, const std::string& variant) {
    const Variant* declared = variant == "auto" ? nullptr : &find_variant(*step.filter, variant);
    step.variant = variant;
    if (declared == nullptr || !declared->takes_threads) step.threads = 0;
    if (declared == nullptr || !declared->takes_blocks) step.blocks = 0;
    std::erase_if(step.tuning, [declared](const auto& constant) {
        return declared == nullptr || declared->find_constant(constant.first) == nullptr;
    });
    return step;
}

void read_settings(Step& step, std::string_view text) {
    std::set<std::string_view> given;
    while (!text.empty()) {
        const std::string_view setting = text.substr(0, text.find(','));
        if (trimmed(setting).empty()) {
            text.remove_prefix(std::min(setting.size() + 1, text.size()));
            continue;
        }
        const size_t equals = setting.find('=');
        if (equals == std::string_view::npos) {
            const char first = trimmed(setting).front();
            const bool after_decimal_comma = !given.empty() && first >= '0' && first <= '9';
            throw UsageError(step.filter->id + ": expected NAME=VALUE, not " + in_quotes(trimmed(setting)) +
                             (after_decimal_comma ? "; write decimals with a point, and points with spaces" : ""));
        }
        const std::string_view id = trimmed(setting.substr(0, equals));
        if (!given.insert(id).second) throw UsageError(step.filter->id + ": " + std::string(id) + " is given twice");
        text.remove_prefix(equals + 1);
        const auto parameter = std::ranges::find(step.filter->parameters, id, &Parameter::id);
        step.set(id, take_value(text, parameter != step.filter->parameters.end() && parameter->is_free_text()));
    }
}

std::string format_setup(const Step& step) {
    std::string setup;
    const auto add = [&](const std::string& id, int value) {
        setup += (setup.empty() ? "" : ",") + id + "=" + std::to_string(value);
    };
    if (step.threads != 0) add("threads", step.threads);
    if (step.blocks != 0) add("blocks", step.blocks);
    for (const auto& [id, value] : step.tuning) add(id, value);
    return setup;
}

std::string format_step(const Step& step) {
    std::string settings;
    const auto add = [&](const std::string& id, const std::string& value) {
        settings += (settings.empty() ? ":" : ",") + id + "=" + value;
    };
    for (size_t index = 0; index < step.values.size(); ++index) {
        const Parameter& parameter = step.filter->parameters[index];
        if (step.values[index] != parameter.default_value)
            add(parameter.id, typed_value(parameter, step.values[index]));
    }
    for (const Parameter& setting : all_settings()) {
        const Value value = step.setting(setting.id);
        if (value != setting.default_value) add(setting.id, format_value(value));
    }
    if (step.variant != "auto") add("variant", step.variant);
    if (const std::string setup = format_setup(step); !setup.empty())
        settings += (settings.empty() ? ":" : ",") + setup;
    return step.filter->id + settings;
}

}  // namespace warpshop
