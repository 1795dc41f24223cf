#pragma once

#include "gpu/core/filter.h"

namespace warpshop {

/// The filters of gpu/filters/list.inc, in its order.
const std::vector<Filter>& built_in_filters();

/// The filters that steps can name: the built-in ones, perhaps with users' variants, and then users' own.
using Catalogue = std::vector<FilterPointer>;

Catalogue built_in_catalogue();
/// A copy of the one in use. Any thread may call these two.
Catalogue current_catalogue();
void install_catalogue(Catalogue catalogue);

/// In the current catalogue; null if there is none of that name.
FilterPointer look_up_filter(std::string_view id);
/// Throws UsageError instead, listing the filters there are.
FilterPointer find_filter(std::string_view id);
/// Reads `box` or `box:radius=14,variant=rolling`: the inverse of format_step. Throws UsageError.
Step parse_step(std::string_view text);

}  // namespace warpshop
