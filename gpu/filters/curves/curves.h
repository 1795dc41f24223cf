#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::curves {

enum class Channel { all, red, green, blue };

void run_tuned(const Job& job);

}  // namespace warpshop::filters::curves
