#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::median {

void run_cpu(const Job& job);
void run_tuned(const Job& job);
/// The kernel of `tuned` from radius 2 on.
void run_in_patches(const Job& job);
void run_npp(const Job& job);

}  // namespace warpshop::filters::median
