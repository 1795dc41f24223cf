#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::levels {

void run_tuned(const Job& job);

}  // namespace warpshop::filters::levels
