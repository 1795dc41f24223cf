#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cpu/lanes.cpp"
#include "gpu/cpu/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::cpu::HWY_NAMESPACE {

int count_lanes() { return static_cast<int>(hwy::HWY_NAMESPACE::MaxLanes(hwy::HWY_NAMESPACE::ScalableTag<float>())); }

}  // namespace warpshop::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::cpu {

HWY_EXPORT(count_lanes);

int lane_count() { return HWY_DYNAMIC_DISPATCH(count_lanes)(); }

}  // namespace warpshop::cpu
#endif
