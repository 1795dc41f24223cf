#include "gpu/cpu/rows.h"
#include "gpu/filters/color/color.h"
#include "gpu/filters/color/matrix.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/color/cpu.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::color::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

void apply_matrix(const Matrix& matrix, float* levels, int count) {
    const auto& [red, green, blue] = matrix.rows;
    const FloatVector from_red = each_pixel(red[0], green[0], blue[0], 0);
    const FloatVector from_green = each_pixel(red[1], green[1], blue[1], 0);
    const FloatVector from_blue = each_pixel(red[2], green[2], blue[2], 0);
    const FloatVector offset = splat(matrix.offset);
    for (int i = 0; i < count; i += lanes) {
        const FloatVector pixels = load(levels + i);
        FloatVector colors = hn::MulAdd(hn::Broadcast<0>(pixels), from_red, offset);
        colors = hn::MulAdd(hn::Broadcast<1>(pixels), from_green, colors);
        colors = hn::MulAdd(hn::Broadcast<2>(pixels), from_blue, colors);
        store(hn::IfThenElse(alpha_lanes(), pixels, colors), levels + i);
    }
}

}  // namespace warpshop::filters::color::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::color {

HWY_EXPORT(apply_matrix);

void run_cpu(const Job& job) {
    const Matrix matrix = matrix_of(job.step, job.input.info);
    if (job.input.info.is_gray()) return cpu::map_linearly(job, {matrix.contrast}, {matrix.offset});
    cpu::map_levels(job, [&](float* levels, int count) { HWY_DYNAMIC_DISPATCH(apply_matrix)(matrix, levels, count); });
}

}  // namespace warpshop::filters::color
#endif
