#pragma once

#include "gpu/core/color_conversion.h"

namespace warpshop {

/// Björn Ottosson's perceptual space. Lightness runs from 0 to 1, and gray has no `a` and no `b`.
template <class Real>
struct OklabOf {
    Real lightness;
    Real a;
    Real b;
};

/// From light in sRGB's primaries to the cones' responses, and from their cube roots to Oklab.
inline constexpr Matrix3 srgb_to_cones{{{0.4122214708, 0.5363325363, 0.0514459929},
                                        {0.2119034982, 0.6806995451, 0.1073969566},
                                        {0.0883024619, 0.2817188376, 0.6299787005}}};
inline constexpr Matrix3 roots_to_oklab{{{0.2104542553, 0.7936177850, -0.0040720468},
                                         {1.9779984951, -2.4285922050, 0.4505937099},
                                         {0.0259040371, 0.7827717662, -0.8086757660}}};
/// A cube root is too steep below this.
inline constexpr float least_cone_response = 1e-5F;

/// Of stored values, as fractions of full scale.
OklabOf<double> oklab_of(const Triple& color, const Colors& colors = {});

/// Moves a picture's colours in Oklab. Only the move is converted back, so that a colour which stays is exact.
class OklabMover {
public:
    OklabMover(const Colors& colors, float full_scale);

    /// `move_of(oklab)` gives what is added to it.
    template <class Real, class Move>
    WARPSHOP_HD void operator()(Real* levels, const Move& move_of) const {
        Real light[3];
        Real roots[3];
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) light[c] = to_light(levels[c] * per_level_, gamma_);
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) roots[c] = power(at_least(to_cones_(c, light), least_cone_response), 1.F / 3);
        const OklabOf<Real> move =
            move_of(OklabOf<Real>{to_oklab_(0, roots), to_oklab_(1, roots), to_oklab_(2, roots)});
        const Real moves[] = {move.lightness, move.a, move.b};
        Real gained[3];
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) {
            const Real step = from_oklab_(c, moves);
            gained[c] = step * multiply_add(3 * roots[c], roots[c] + step, step * step);
        }
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) levels[c] = to_stored(light[c] + from_cones_(c, gained), gamma_) * full_scale_;
    }

private:
    struct Rows {
        explicit Rows(const Matrix3& matrix);

        template <class Real>
        WARPSHOP_HD Real operator()(int row, const Real* column) const {
            return multiply_add(at[row][2], column[2], multiply_add(at[row][1], column[1], at[row][0] * column[0]));
        }

        float at[3][3]{};
    };

    Rows to_cones_;
    Rows from_cones_;
    Rows to_oklab_;
    Rows from_oklab_;
    float gamma_;
    float full_scale_;
    float per_level_;
};

}  // namespace warpshop
