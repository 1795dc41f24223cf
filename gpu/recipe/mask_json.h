#pragma once

#include "gpu/core/mask.h"
#include "gpu/recipe/json.h"

namespace warpshop {

/// Throws UsageError, naming the shape, the stroke and the key. The ranges of a shape's values are check_mask's.
Mask parse_mask(const Json& shapes);
WrittenJson json_of(const Mask& mask);

}  // namespace warpshop
