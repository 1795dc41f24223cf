#include "gpu/filters/fusion/vectors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/fusion/vectors.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::fusion::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

HWY_INLINE auto mask_of(Lanes changed) {
    const float color = changed == Lanes::alpha ? 0 : 1;
    return hn::Gt(each_pixel(color, color, color, changed == Lanes::colors ? 0 : 1), splat(0));
}

void linear_vectors(const Linear& linear, Lanes changed, float* levels, int count) {
    const auto& [red, green, blue] = linear.factors;
    const FloatVector factor = changed == Lanes::colors ? each_pixel(red, green, blue, 1) : splat(red);
    const FloatVector offset = splat(linear.offset);
    const auto cleared = hn::Eq(factor, splat(0));
    const auto mask = mask_of(changed);
    const bool divides = linear.divides;
    for (int i = 0; i < count; i += lanes) {
        const FloatVector old = load(levels + i);
        const FloatVector scaled = divides ? old / factor : hn::IfThenZeroElse(cleared, old * factor);
        store(hn::IfThenElse(mask, scaled + offset, old), levels + i);
    }
}

void matrix_vectors(const color::Matrix& matrix, float* levels, int count) {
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

void vibrance_vectors(const color::Vibrant& vibrant, float* levels, int count) {
    const FloatVector vibrance = splat(vibrant.vibrance);
    const FloatVector dark_level = splat(vibrant.dark_level);
    for (int i = 0; i < count; i += lanes) {
        const FloatVector pixels = load(levels + i);
        const FloatVector red = hn::Broadcast<0>(pixels);
        const FloatVector green = hn::Broadcast<1>(pixels);
        const FloatVector blue = hn::Broadcast<2>(pixels);
        const FloatVector most = hn::Max(red, hn::Max(green, blue));
        const FloatVector spread = most - hn::Min(red, hn::Min(green, blue));
        const FloatVector dullness = hn::Max(splat(1) - spread / (hn::Max(most, splat(0)) + dark_level), splat(0));
        const FloatVector gray = splat(0.213F) * red + splat(0.715F) * green + splat(0.072F) * blue;
        store(hn::IfThenElse(alpha_lanes(), pixels, hn::MulAdd(vibrance * dullness * dullness, pixels - gray, pixels)),
              levels + i);
    }
    matrix_vectors(vibrant.matrix, levels, count);
}

void rounding_vectors(float full, Lanes changed, float* levels, int count) {
    const auto mask = mask_of(changed);
    for (int i = 0; i < count; i += lanes) {
        const FloatVector old = load(levels + i);
        const FloatVector whole = hn::ConvertTo(Floats(), hn::PromoteTo(Ints(), to_samples<uint16_t>(old)));
        store(hn::IfThenElse(mask, hn::Min(whole, splat(full)), old), levels + i);
    }
}

}  // namespace warpshop::filters::fusion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::fusion {

HWY_EXPORT(linear_vectors);
HWY_EXPORT(matrix_vectors);
HWY_EXPORT(vibrance_vectors);
HWY_EXPORT(rounding_vectors);

void apply_linear(const Linear& linear, Lanes changed, float* levels, int count) {
    HWY_DYNAMIC_DISPATCH(linear_vectors)(linear, changed, levels, count);
}

void apply_matrix(const color::Matrix& matrix, float* levels, int count) {
    HWY_DYNAMIC_DISPATCH(matrix_vectors)(matrix, levels, count);
}

void apply_vibrance(const color::Vibrant& vibrant, float* levels, int count) {
    HWY_DYNAMIC_DISPATCH(vibrance_vectors)(vibrant, levels, count);
}

void round_levels(float full, Lanes changed, float* levels, int count) {
    HWY_DYNAMIC_DISPATCH(rounding_vectors)(full, changed, levels, count);
}

}  // namespace warpshop::filters::fusion
#endif
