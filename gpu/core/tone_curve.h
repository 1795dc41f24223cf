#pragma once

#include <cmath>

#include "gpu/core/image_view.h"
#include "gpu/core/lane.h"

/// Between stored values and light, both as fractions of full scale. `gamma` is as in Colors.
namespace warpshop {

template <class Real>
WARPSHOP_HD Real signed_power(const Real& base, ConstantOf<Real> exponent) {
    return with_sign_of(power(magnitude(base), exponent), base);
}

template <class Real>
struct SrgbCurve {
    static constexpr Real slope = static_cast<Real>(12.92);
    static constexpr Real offset = static_cast<Real>(0.055);
    static constexpr Real exponent = static_cast<Real>(2.4);
    /// Where the straight part ends.
    static constexpr Real last_stored = static_cast<Real>(0.04045);
    static constexpr Real last_light = static_cast<Real>(0.0031308);
};

/// A float takes the product with the inverse, as a kernel's division is slow.
template <class Real>
WARPSHOP_HD Real over_constant(const Real& value, ConstantOf<Real> divisor) {
    return std::is_same_v<Real, double> ? value / divisor : value * (1 / divisor);
}

template <class Real>
WARPSHOP_HD Real to_light(const Real& stored, float gamma) {
    using Srgb = SrgbCurve<ConstantOf<Real>>;
    if (gamma != 0) return signed_power(stored, gamma);
    if (!IsScalar<Real> && !any(stored > Srgb::last_stored)) return over_constant(stored, Srgb::slope);
    return select(stored <= Srgb::last_stored, over_constant(stored, Srgb::slope),
                  power(over_constant(stored + Srgb::offset, 1 + Srgb::offset), Srgb::exponent));
}

template <class Real>
WARPSHOP_HD Real to_stored(const Real& light, float gamma) {
    using Srgb = SrgbCurve<ConstantOf<Real>>;
    if (gamma != 0) return signed_power(light, 1 / static_cast<ConstantOf<Real>>(gamma));
    if (!IsScalar<Real> && !any(light > Srgb::last_light)) return light * Srgb::slope;
    return select(light <= Srgb::last_light, light * Srgb::slope,
                  (1 + Srgb::offset) * power(light, 1 / Srgb::exponent) - Srgb::offset);
}

}  // namespace warpshop
