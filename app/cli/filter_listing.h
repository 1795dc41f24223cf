#pragma once

#include <span>

#include "gpu/core/filter.h"

namespace warpshop {

/// Each filter's purpose and parameters, for a terminal.
std::string filters_text(std::span<const Filter> filters);
/// With its definition, and what each parameter and variant does.
std::string filter_details(const Filter& filter);
std::string filters_json(std::span<const Filter> filters);
/// The manual's page of filters.
std::string filters_markdown(std::span<const Filter> filters);

/// The ways to go on with a partly typed STEP, each beginning with it.
std::vector<std::string> step_completions(std::string_view typed);

}  // namespace warpshop
