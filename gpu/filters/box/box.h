#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::box {

void run_cpu(const Job& job);
/// One iteration of it, for a float picture.
void blur_floats_on_cpu(const Job& pass);
void run_tuned(const Job& job);
bool run_packed(const Job& job);
void run_naive(const Job& job);
void run_separable(const Job& job);
void run_rolling(const Job& job);
void run_npp(const Job& job);

}  // namespace warpshop::filters::box
