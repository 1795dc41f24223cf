#include "gpu/recipe/migration.h"

#include <algorithm>
#include <cmath>

#include "gpu/core/error.h"
#include "gpu/core/text.h"

namespace warpshop {
namespace {

int format_of(const Json& recipe) {
    const std::optional<double> format = number_at(recipe, "warpshop");
    if (!format) throw UsageError("not a Warpshop recipe: it lacks \"warpshop\": 3");
    if (*format >= 1 && *format <= newest_format && *format == std::trunc(*format)) return static_cast<int>(*format);
    const std::string name = "recipe format " + format_value(*format);
    throw UsageError((*format > newest_format ? name + " is newer than this Warpshop, which"
                                              : "there is no " + name + "; this Warpshop") +
                     " reads formats 1 to " + std::to_string(newest_format));
}

bool has_shape(const Json& step, const char* form) {
    const Json& mask = member(step, "mask");
    return std::any_of(mask.begin(), mask.end(), [form](const Json& shape) { return member(shape, "shape") == form; });
}

void migrate_step(Json& step) {
    const Json& name = member(step, "filter");
    const Json& given = member(step, "parameters");
    // What is malformed stays so, and is refused later.
    if (!name.is_string() || !(given.is_object() || given.is_null())) return;
    const std::string filter(trimmed(name.get_ref<const std::string&>()));
    if (filter == "pixelate" && !given.contains("size")) step["parameters"]["size"] = 16;
    if ((filter == "pixelate" || filter == "fill") && has_shape(step, "brush")) step["parameters"]["brush"] = "soft";
    const bool depends_on_primaries = filter == "fill" || filter == "grayscale" || filter == "threshold" ||
                                      filter == "color" || has_shape(step, "tones") || has_shape(step, "color");
    if (depends_on_primaries) step["color-space"] = "stored";
    if (!member(step, "mask").is_array()) return;
    for (Json& shape : step["mask"]) {
        if (member(shape, "shape") == "tones" || member(shape, "shape") == "color") shape["edges"] = false;
    }
}

}  // namespace

bool migrate(Json& recipe) {
    if (format_of(recipe) == newest_format) return false;
    if (member(recipe, "precision").is_null()) recipe["precision"] = "file";
    if (member(recipe, "steps").is_array()) {
        for (Json& step : recipe["steps"]) migrate_step(step);
    }
    return true;
}

}  // namespace warpshop
