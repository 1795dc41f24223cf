// The tones of float pictures, a vector at a time and within a millionth of their formulas.

#include <cfloat>
#include <cmath>

#include "gpu/filters/fusion/vectors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/fusion/tone_vectors.cpp"
#include "gpu/cpu/each_target.h"
#include "gpu/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::filters::fusion::HWY_NAMESPACE {

using namespace cpu::HWY_NAMESPACE;

/// A base that is not positive and finite stays as it is.
HWY_INLINE FloatVector raised(FloatVector base, float exponent) {
    const auto is_ordinary = hn::And(hn::Ge(base, splat(FLT_MIN)), hn::Le(base, splat(FLT_MAX)));
    return hn::IfThenElse(is_ordinary,
                          two_to_the(hn::Clamp(logarithm(base) * splat(exponent), splat(-125), splat(127))), base);
}

HWY_INLINE FloatVector raised_with_sign(FloatVector base, float exponent) {
    return exponent == 1 ? base : hn::CopySign(raised(hn::Abs(base), exponent), base);
}

using Srgb = SrgbCurve<float>;

HWY_INLINE FloatVector light_of(FloatVector stored, float gamma) {
    if (gamma != 0) return raised_with_sign(stored, gamma);
    return hn::IfThenElse(hn::Le(stored, splat(Srgb::last_stored)), stored * splat(1 / Srgb::slope),
                          raised((stored + splat(Srgb::offset)) * splat(1 / (1 + Srgb::offset)), Srgb::exponent));
}

HWY_INLINE FloatVector stored_of(FloatVector light, float gamma) {
    if (gamma != 0) return raised_with_sign(light, 1 / gamma);
    return hn::IfThenElse(hn::Le(light, splat(Srgb::last_light)), light * splat(Srgb::slope),
                          hn::MulAdd(raised(light, 1 / Srgb::exponent), splat(1 + Srgb::offset), splat(-Srgb::offset)));
}

/// SplitDouble::subtracted_from.
HWY_INLINE FloatVector beyond(FloatVector value, const SplitDouble& start) {
    return value - splat(start.as<float>()) + splat(start.subtracted_from(start.as<float>()));
}

/// `channel` is the only one that changes, or -1.
HWY_INLINE auto tone_lanes(Lanes changed, int channel = -1) {
    const auto changes = [&](int lane) {
        return channel < 0 || channel == (changed == Lanes::gray ? 0 : lane) ? 1.F : 0.F;
    };
    return hn::Gt(each_pixel(changes(0), changes(1), changes(2), changed == Lanes::gray ? changes(0) : 0), splat(0));
}

/// A power and its inverse cancel out, so a gain is a product unless it takes a value across the knee of sRGB's curve.
template <class Mask>
void expose_within_curve(FloatVector gain, float gamma, Mask mask, float* samples, int count) {
    const FloatVector stored_gain = raised(gain, 1 / (gamma != 0 ? gamma : Srgb::exponent));
    const FloatVector stored_offset = (stored_gain - splat(1)) * splat(gamma != 0 ? 0 : Srgb::offset);
    const FloatVector knee = splat(gamma != 0 ? -INFINITY : Srgb::last_stored);
    for (int i = 0; i < count; i += lanes) {
        const FloatVector old = load(samples + i);
        const auto is_straight = hn::Lt(old, knee);
        FloatVector result = hn::IfThenElse(is_straight, old * gain, hn::MulAdd(old, stored_gain, stored_offset));
        const auto crosses = hn::And(mask, hn::Xor(is_straight, hn::Lt(result, knee)));
        if (!hn::AllFalse(Floats(), crosses))
            result = hn::IfThenElse(crosses, stored_of(light_of(old, 0) * gain, 0), result);
        store(hn::IfThenElse(mask, result, old), samples + i);
    }
}

void exposure_vectors(const exposure::Tone& tone, Lanes changed, float* samples, int count) {
    const FloatVector gain = changed == Lanes::gray
                                 ? splat(tone.red.as<float>())
                                 : each_pixel(tone.red.as<float>(), tone.green.as<float>(), tone.blue.as<float>(), 1);
    const auto mask = tone_lanes(changed);
    const float from = tone.input_gamma;
    const float to = tone.output_gamma;
    if (from == to) return expose_within_curve(gain, from, mask, samples, count);
    // Two short loops keep more vectors in flight than one long one.
    for (int i = 0; i < count; i += lanes) {
        const FloatVector old = load(samples + i);
        store(hn::IfThenElse(mask, light_of(old, from) * gain, old), samples + i);
    }
    for (int i = 0; i < count; i += lanes) {
        const FloatVector light = load(samples + i);
        store(hn::IfThenElse(mask, stored_of(light, to), light), samples + i);
    }
}

void levels_vectors(const levels::Tone& declared, Lanes changed, float* samples, int count) {
    const levels::Tone tone = declared;
    const auto mask = tone_lanes(changed);
    const auto exponent = tone.exponent.as<float>();
    for (int i = 0; i < count; i += lanes) {
        const FloatVector old = load(samples + i);
        const FloatVector stretched = beyond(old, tone.black) * splat(tone.stretch.as<float>());
        const FloatVector bent = exponent == 1 ? stretched : raised(stretched, exponent);
        store(hn::IfThenElse(mask, hn::IfThenElseZero(hn::Gt(stretched, splat(0)), bent), old), samples + i);
    }
}

void curves_vectors(const curves::Tone& tone, Lanes changed, float* samples, int count) {
    const auto mask = tone_lanes(changed, tone.only_channel);
    const curves::Tone::Knot* const last = tone.knots + tone.count - 1;
    for (int i = 0; i < count; i += lanes) {
        const FloatVector old = load(samples + i);
        FloatVector height = splat(tone.knots[0].y.as<float>());
        for (const curves::Tone::Knot* knot = tone.knots; knot < last; ++knot) {
            const FloatVector past = beyond(old, knot->x);
            const FloatVector cubic =
                polynomial(past * splat(knot->inverse_width.as<float>()), knot->cube.as<float>(),
                           knot->square.as<float>(), knot->linear.as<float>(), knot->y.as<float>());
            height = hn::IfThenElse(hn::Lt(past, splat(0)), height, cubic);
        }
        height = hn::IfThenElse(hn::Ge(beyond(old, last->x), splat(0)), splat(last->y.as<float>()), height);
        const auto is_above = hn::Gt(old, splat(1));
        const FloatVector slope =
            hn::IfThenElse(is_above, height, hn::IfThenElseZero(hn::Lt(old, splat(0)), splat(1) - height));
        const FloatVector passed = hn::MulAdd(slope, hn::IfThenElse(is_above, old - splat(1), old), height);
        store(hn::IfThenElse(mask, hn::IfThenElse(hn::Eq(slope, splat(0)), height, passed), old), samples + i);
    }
}

}  // namespace warpshop::filters::fusion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpshop::filters::fusion {

HWY_EXPORT(exposure_vectors);
HWY_EXPORT(levels_vectors);
HWY_EXPORT(curves_vectors);

void apply_tone(const exposure::Tone& tone, Lanes changed, float* levels, int count) {
    HWY_DYNAMIC_DISPATCH(exposure_vectors)(tone, changed, levels, count);
}

void apply_tone(const levels::Tone& tone, Lanes changed, float* levels, int count) {
    HWY_DYNAMIC_DISPATCH(levels_vectors)(tone, changed, levels, count);
}

void apply_tone(const curves::Tone& tone, Lanes changed, float* levels, int count) {
    HWY_DYNAMIC_DISPATCH(curves_vectors)(tone, changed, levels, count);
}

}  // namespace warpshop::filters::fusion
#endif
