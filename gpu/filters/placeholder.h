#pragma once

#include "gpu/core/stack.h"

/// Steps outlive the files of users' filters and variants: they wait as placeholders, and lose none of their values.
namespace warpshop {

/// Each of its parameters takes only the value given.
FilterPointer missing_filter(const std::string& id, const std::vector<std::pair<std::string, Value>>& values);
/// The filter as it is, if it has a variant of that name.
FilterPointer with_missing_variant(FilterPointer filter, const std::string& variant);

/// With each step's filter from the current catalogue. A value that its parameter no longer takes becomes the default.
Stack rebound(Stack stack);

}  // namespace warpshop
