#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::grayscale {

enum class Weights { rec601, rec709 };

void run_cpu(const Job& job);
void run_tuned(const Job& job);
void run_chunked(const Job& job);
void run_grid_stride(const Job& job);
void run_npp(const Job& job);

}  // namespace warpshop::filters::grayscale
