#pragma once

// The CPU's lane types, one for each instruction set. See gpu/core/lane.h.

#include <algorithm>
#include <array>
#include <cfloat>
#include <cstring>
#include <tuple>

#include "gpu/core/lane.h"
#include "gpu/core/pixel_difference.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cpu/lanes-inl.h"
#include "gpu/cpu/each_target.h"
// For the baseline instruction set, which that leaves out.
#include "gpu/cpu/lanes-inl.h"

namespace warpshop::cpu {

/// Of the widest vectors that this processor has.
int lane_count();

/// Calls `work.operator()<Real>()` with their lane type, and compiles all that it calls for their instruction set.
template <class Work>
void with_lanes(const Work& work) {
    [[maybe_unused]] const int count = lane_count();
#if HWY_TARGETS & HWY_AVX3
    if (count == N_AVX3::lanes) return N_AVX3::run_with_lanes(work);
#endif
#if HWY_TARGETS & HWY_AVX2
    if (count == N_AVX2::lanes) return N_AVX2::run_with_lanes(work);
#endif
    HWY_STATIC_DISPATCH(run_with_lanes)(work);
}

/// Calls `work(columns)` along a row, a vector at a time.
template <class Real, class Work>
void for_each_vector(int first, int end, const Work& work) {
    for (; first < end; first += Real::count) work(typename Real::Columns{first, std::min(end - first, Real::count)});
}

}  // namespace warpshop::cpu
