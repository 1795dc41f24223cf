#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::resize {

enum class Kernel { lanczos3, bilinear, nearest };

void run_cpu(const Job& job);
void run_tuned(const Job& job);
bool run_packed(const Job& job);
void run_npp(const Job& job);

}  // namespace warpshop::filters::resize
