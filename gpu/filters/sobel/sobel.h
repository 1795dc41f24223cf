#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::sobel {

enum class Color { luma, channels };

void run_cpu(const Job& job);
void run_tuned(const Job& job);
void run_naive(const Job& job);
void run_texture(const Job& job);
void run_shared(const Job& job);
void run_shared_fixed(const Job& job);
void run_npp(const Job& job);

}  // namespace warpshop::filters::sobel
