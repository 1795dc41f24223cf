#pragma once

#include <array>

#include "gpu/core/tone_curve.h"

namespace warpshop {

using Triple = std::array<double, 3>;
/// By rows.
using Matrix3 = std::array<Triple, 3>;

inline constexpr Matrix3 identity_matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
inline Matrix3 diagonal(const Triple& factors) {
    return {{{factors[0], 0, 0}, {0, factors[1], 0}, {0, 0, factors[2]}}};
}

Matrix3 operator*(const Matrix3& outer, const Matrix3& inner);
Triple operator*(const Matrix3& matrix, const Triple& column);
Matrix3 inverse(const Matrix3& matrix);
Matrix3 to_srgb(const Primaries& primaries);
/// sRGB's own for a matrix that is nearly the identity, or that makes no sense.
Primaries primaries_of(const Matrix3& to_srgb);
/// The weights that give the same sum of a colour's light in these primaries as `in_srgb` gives in sRGB's.
Triple weights_in(const Primaries& primaries, const Triple& in_srgb);

/// From light in some primaries to the same light in others. Gray stays exactly as it is.
class PrimariesChange {
public:
    PrimariesChange(const Primaries& from, const Primaries& to);

    template <class Real>
    WARPSHOP_HD Real operator()(int channel, const Real& red, const Real& green, const Real& blue) const {
        const Real light = green + of_red_[channel] * (red - green) + of_blue_[channel] * (blue - green);
        return clips_ ? select(light < 0, 0, light) : light;
    }

private:
    float of_red_[3]{};
    float of_blue_[3]{};
    /// A colour beyond sRGB's range becomes what an sRGB file would hold.
    bool clips_;
};

/// The same between stored values, as fractions of full scale.
class ColorConversion {
public:
    ColorConversion(const Colors& from, const Colors& to)
        : change_(from.primaries, to.primaries), from_(from.gamma), to_(to.gamma), is_needed_(from != to) {}

    WARPSHOP_HD bool is_needed() const { return is_needed_; }

    template <class Real>
    WARPSHOP_HD void operator()(Real& red, Real& green, Real& blue) const {
        if (!is_needed_) return;
        const Real light[] = {to_light(red, from_), to_light(green, from_), to_light(blue, from_)};
        red = to_stored(change_(0, light[0], light[1], light[2]), to_);
        green = to_stored(change_(1, light[0], light[1], light[2]), to_);
        blue = to_stored(change_(2, light[0], light[1], light[2]), to_);
    }
    Triple operator()(Triple color) const {
        (*this)(color[0], color[1], color[2]);
        return color;
    }

private:
    PrimariesChange change_;
    float from_;
    float to_;
    bool is_needed_;
};

}  // namespace warpshop
