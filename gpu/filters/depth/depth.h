#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::depth {

void run_tuned(const Job& job);

}  // namespace warpshop::filters::depth
