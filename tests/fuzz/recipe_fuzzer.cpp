#include <cstdlib>

#include "app/recipe/recipe.h"
#include "gpu/core/error.h"

/// A recipe is refused as wrong usage, or its steps survive being written and read again.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace warpshop;
    Recipe recipe;
    try {
        recipe = parse_recipe({reinterpret_cast<const char*>(data), static_cast<qsizetype>(size)}, "/pictures");
    } catch (const UsageError&) {
        return 0;
    }
    if (parse_recipe(format_recipe(recipe, "/pictures"), "/pictures").stack.steps != recipe.stack.steps) std::abort();
    return 0;
}
