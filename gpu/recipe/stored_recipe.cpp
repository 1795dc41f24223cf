#include "gpu/recipe/stored_recipe.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/group.h"
#include "gpu/core/text.h"
#include "gpu/filters/placeholder.h"
#include "gpu/filters/registry.h"
#include "gpu/recipe/mask_json.h"
#include "gpu/recipe/migration.h"

namespace warpshop {
namespace {

using Path = std::filesystem::path;

std::string resolved(const std::string& name, const Path& folder) {
    return name.empty() || folder.empty() ? name
                                          : (std::filesystem::absolute(folder) / name).lexically_normal().string();
}

std::string relative_to(const std::string& name, const Path& folder) {
    if (folder.empty() || !name.starts_with('/')) return name;
    return Path(name).lexically_relative(std::filesystem::absolute(folder).lexically_normal()).string();
}

std::string hash_at(const Json& object, const std::string& key, size_t digits) {
    std::string hash = text_at(object, key);
    for (char& digit : hash) digit = static_cast<char>(std::tolower(static_cast<unsigned char>(digit)));
    if (!hash.empty() && (hash.size() != digits || hash.find_first_not_of("0123456789abcdef") != std::string::npos))
        throw UsageError('"' + key + "\" must be " + std::to_string(digits) + " hexadecimal digits");
    return hash;
}

/// A file that is missing does not keep the recipe from being read, so that the window can ask for it.
Value parameter_value(const Filter& filter, const std::string& id, const Json& json, const Path& folder) {
    const auto parameter = std::ranges::find(filter.parameters, id, &Parameter::id);
    if (parameter == filter.parameters.end() || parameter->type != ParameterType::asset) return value_of(json);
    if (json.is_string()) return open_asset(*parameter->asset, resolved(json.get<std::string>(), folder));
    if (!json.is_object()) throw UsageError('"' + id + "\" must be a file's name");
    refuse_other_keys(json, {"path", "hash"});
    return open_asset(*parameter->asset, resolved(text_at(json, "path"), folder), hash_at(json, "hash", 32));
}

FilterPointer filter_or_placeholder(const std::string& id, const Json& step) {
    FilterPointer filter = look_up_filter(id);
    if (!filter) {
        std::vector<std::pair<std::string, Value>> values;
        for (const auto& entry : object_at(step, "parameters").items())
            values.emplace_back(entry.key(), value_of(entry.value()));
        filter = missing_filter(id, values);
    }
    return with_missing_variant(filter, std::string(trimmed(text_at(step, "variant", "auto"))));
}

std::vector<Step> parse_json_steps(const Json& recipe, const Path& folder, Unknown unknown);

Step parse_json_step(const Json& object, const Path& folder, Unknown unknown) {
    if (!object.is_object()) throw UsageError(R"(a step is an object such as {"filter": "box"})");
    const bool is_group = object.contains("steps") && !object.contains("filter");
    std::vector<std::string> keys;
    if (!is_group) keys = {"variant", "threads", "blocks"};
    for (const Parameter& setting : all_settings()) keys.push_back(setting.id);
    std::vector<std::string> known{"filter", "enabled", "parameters", "mask", "full-scale"};
    if (is_group) known = {"name", "steps", "enabled", "mask"};
    known.insert(known.end(), keys.begin(), keys.end());
    refuse_other_keys(object, known);
    if (!is_group && member(object, "filter").is_null()) throw UsageError("\"filter\" is missing");

    const std::string id(trimmed(text_at(object, "filter")));
    Step step = is_group ? make_group(text_at(object, "name"), parse_json_steps(object, folder, unknown))
                         : Step(unknown == Unknown::refuse ? find_filter(id) : filter_or_placeholder(id, object));
    step.enabled = flag_at(object, "enabled", true);
    for (const std::string& key : keys) {
        if (!member(object, key).is_null()) step.set(key, value_of(object[key]));
    }
    for (const auto& entry : object_at(object, "parameters").items())
        step.set(entry.key(), parameter_value(*step.filter, entry.key(), entry.value(), folder));
    step.level_scale = {number_at(object, "full-scale").value_or(0)};
    step.set_mask(parse_mask(array_at(object, "mask")));
    return step;
}

std::vector<Step> parse_json_steps(const Json& recipe, const Path& folder, Unknown unknown) {
    const Json& array = array_at(recipe, "steps");
    if (array.is_null()) throw UsageError("\"steps\" is missing");
    if (array.size() > max_steps) {
        throw UsageError("a recipe holds at most " + std::to_string(max_steps) + " steps, not " +
                         std::to_string(array.size()));
    }
    std::vector<Step> steps;
    for (const Json& element : array) {
        try {
            steps.push_back(parse_json_step(element, folder, unknown));
        } catch (const UsageError& error) {
            throw UsageError("step " + std::to_string(steps.size() + 1) + ": " + error.what());
        }
    }
    check_limits(steps);
    return steps;
}

WrittenJson json_of(const Value& value, const Path& folder) {
    if (const auto* number = std::get_if<double>(&value)) return json_number(*number);
    const auto* asset = std::get_if<Asset>(&value);
    if (asset == nullptr || asset->path.empty()) return format_value(value);
    return {{"path", relative_to(asset->path, folder)}, {"hash", asset->hash}};
}

/// Every parameter is written, so that the file shows what can be changed.
WrittenJson json_of(const Step& step, const Path& folder) {
    WrittenJson json{{"filter", step.filter->id}};
    if (step.is_group()) json = {{"name", step.name}, {"steps", WrittenJson::array()}};
    for (const Step& own : step.members) json["steps"].push_back(json_of(own, folder));
    if (!step.enabled) json["enabled"] = false;
    if (step.variant != "auto" && !step.is_group()) json["variant"] = step.variant;
    if (step.threads != 0) json["threads"] = step.threads;
    if (step.blocks != 0) json["blocks"] = step.blocks;
    for (const Parameter& parameter : step.filter->parameters)
        json["parameters"][parameter.id] = json_of(step.value(parameter.id), folder);
    for (const auto& [id, value] : step.tuning) json["parameters"][id] = value;
    for (const Parameter& setting : settings_of(*step.filter)) {
        const Value value = step.setting(setting.id);
        if (value != setting.default_value) json[setting.id] = json_of(value, folder);
    }
    if (step.level_scale.full > 0) json["full-scale"] = json_number(step.level_scale.full);
    if (!step.mask.empty()) json["mask"] = json_of(step.mask);
    return json;
}

}  // namespace

StoredRecipe read_recipe_text(std::string_view text, const Path& folder, Unknown unknown) {
    Json object = parse_json_object(text);
    const bool is_old = migrate(object);
    refuse_other_keys(object, {"warpshop", "source", "source_sha256", "source_pixels", "precision", "strip", "steps"});
    return {.stack = {parse_json_steps(object, folder, unknown), parse_precision(text_at(object, "precision", "full"))},
            .source = resolved(text_at(object, "source"), folder),
            .source_sha256 = hash_at(object, "source_sha256", 64),
            .source_pixels = hash_at(object, "source_pixels", 32),
            .strip = text_at(object, "strip"),
            .predates_looks = is_old};
}

// A line for each key and each step, which is how people edit it and compare its versions.
std::string write_recipe_text(const StoredRecipe& recipe, const Path& folder) {
    std::string text = "{\n  \"warpshop\": " + std::to_string(newest_format) + ",\n";
    const auto add = [&text](const std::string& key, const std::string& value) {
        if (!value.empty()) text += "  \"" + key + "\": " + one_line(value) + ",\n";
    };
    add("precision", recipe.stack.precision == Precision::full ? "full" : "file");
    add("strip", recipe.strip);
    add("source", relative_to(recipe.source, folder));
    add("source_sha256", recipe.source_sha256);
    add("source_pixels", recipe.source_pixels);
    text += "  \"steps\": [";
    for (const Step& step : recipe.stack.steps)
        text += (&step == recipe.stack.steps.data() ? "\n    " : ",\n    ") + one_line(json_of(step, folder));
    return text + "\n  ]\n}\n";
}

}  // namespace warpshop
