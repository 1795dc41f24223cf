#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::flip {

enum class Axis { horizontal, vertical };

void run_tuned(const Job& job);

}  // namespace warpshop::filters::flip
