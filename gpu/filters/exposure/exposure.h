#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::exposure {

void run_tuned(const Job& job);

}  // namespace warpshop::filters::exposure
