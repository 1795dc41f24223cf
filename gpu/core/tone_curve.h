#pragma once

#include <cmath>

#include "gpu/core/image_view.h"

/// Between stored values and light, both as fractions of full scale. `gamma` is an ImageInfo's.
namespace warpshop {

/// Of a base that is not negative.
template <class Real>
WARPSHOP_HD Real power(Real base, Real exponent) {
    if (exponent == 1) return base;
#ifdef __CUDA_ARCH__
    // Three instructions in place of fifty, and within a millionth for the values of a picture.
    if constexpr (sizeof(Real) == sizeof(float)) base = __powf(base, exponent);
    if constexpr (sizeof(Real) == sizeof(double)) base = std::pow(base, exponent);
    return base;
#else
    return std::pow(base, exponent);
#endif
}

template <class Real>
WARPSHOP_HD Real signed_power(Real base, Real exponent) {
    return std::copysign(power(std::abs(base), exponent), base);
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
WARPSHOP_HD Real over_constant(Real value, Real divisor) {
    return sizeof(Real) == sizeof(float) ? value * (1 / divisor) : value / divisor;
}

/// Within two units of the last place, in a quarter of a kernel's instructions for an exact division.
WARPSHOP_HD float quick_quotient(float dividend, float divisor) {
#ifdef __CUDA_ARCH__
    return __fdividef(dividend, divisor);
#else
    return dividend / divisor;
#endif
}

template <class Real>
WARPSHOP_HD Real to_light(Real stored, float gamma) {
    using Srgb = SrgbCurve<Real>;
    if (gamma != 0) return signed_power(stored, static_cast<Real>(gamma));
    return stored <= Srgb::last_stored ? over_constant(stored, Srgb::slope)
                                       : power(over_constant(stored + Srgb::offset, 1 + Srgb::offset), Srgb::exponent);
}

template <class Real>
WARPSHOP_HD Real to_stored(Real light, float gamma) {
    using Srgb = SrgbCurve<Real>;
    if (gamma != 0) return signed_power(light, 1 / static_cast<Real>(gamma));
    return light <= Srgb::last_light ? light * Srgb::slope
                                     : (1 + Srgb::offset) * power(light, 1 / Srgb::exponent) - Srgb::offset;
}

}  // namespace warpshop
