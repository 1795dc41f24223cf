#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::invert {

void run_tuned(const Job& job);

}  // namespace warpshop::filters::invert
