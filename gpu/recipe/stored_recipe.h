#pragma once

#include <filesystem>

#include "gpu/core/stack.h"

namespace warpshop {

/// What a recipe's JSON holds. A member is empty where it has none.
struct StoredRecipe {
    Stack stack = {};
    std::string source = {};
    std::string source_sha256 = {};
    std::string source_pixels = {};
    std::string strip = {};
    /// So a camera's file needs `with_plain_rendering`.
    bool predates_looks = false;
};

/// What becomes of a step whose filter or variant is unknown, as a user's is on another machine.
enum class Unknown { refuse, keep_as_placeholder };

/// Reads UTF-8 text of any format. The source and the assets are resolved against `folder`. Throws UsageError, naming
/// the step or line and the cause.
StoredRecipe read_recipe_text(std::string_view text, const std::filesystem::path& folder, Unknown unknown);
/// In the newest format. The source and the assets are named relative to `folder`, or as they are where there is none.
std::string write_recipe_text(const StoredRecipe& recipe, const std::filesystem::path& folder);

}  // namespace warpshop
