#pragma once

#include "gpu/core/filter.h"

namespace warpshop {

/// The filters of gpu/filters/list.inc, in its order.
const std::vector<Filter>& all_filters();
/// Throws UsageError, listing the filters there are.
const Filter& find_filter(std::string_view id);
/// Reads `box` or `box:radius=14,variant=rolling`: the inverse of format_step. Throws UsageError.
Step parse_step(std::string_view text);

}  // namespace warpshop
