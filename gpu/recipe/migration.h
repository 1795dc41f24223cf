#pragma once

#include "gpu/recipe/json.h"

namespace warpshop {

inline constexpr int newest_format = 3;

/// States what formats 1 and 2 left to defaults that have changed, so that they give the picture that they gave. Throws
/// UsageError for what is of no known format. Returns whether it was of such a format.
bool migrate(Json& recipe);

}  // namespace warpshop
