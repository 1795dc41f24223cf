#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::gain {

void run_tuned(const Job& job);
void run_chunked(const Job& job);
void run_grid_stride(const Job& job);
void run_npp(const Job& job);

}  // namespace warpshop::filters::gain
