#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::color {

void run_tuned(const Job& job);

}  // namespace warpshop::filters::color
