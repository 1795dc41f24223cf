#pragma once

#include <array>

#include "gpu/core/oklab.h"
#include "gpu/core/point_formula.h"

namespace warpshop::filters::mixer {

struct Band {
    const char* id;
    const char* label;
    /// Its middle in Oklab, in degrees. Skin lies in orange, leaves between yellow and green, and a sky in blue.
    double hue;
};

inline constexpr int band_count = 8;
inline constexpr std::array<Band, band_count> bands{{{"red", "Red", 25},
                                                     {"orange", "Orange", 58},
                                                     {"yellow", "Yellow", 100},
                                                     {"green", "Green", 140},
                                                     {"aqua", "Aqua", 198},
                                                     {"blue", "Blue", 255},
                                                     {"purple", "Purple", 302},
                                                     {"magenta", "Magenta", 340}}};

/// How much a colour counts in each band. The shares add up to 1.
std::array<double, band_count> shares_of(const OklabOf<double>& color);

/// Runs from 0 to 4 as the hue goes round. It takes one division, where an angle takes a series.
template <class Real>
WARPSHOP_HD Real way_round(const Real& a, const Real& b) {
    const Real share = quick_quotient(a, magnitude(a) + magnitude(b) + 1e-9F);
    return select(b < 0, 3 + share, 1 - share);
}

struct Remix {
    static constexpr PointKind kind = PointKind::pixel;

    /// From one band to the next, the hue's, the saturation's and the luminance's setting change by `rises`.
    struct Passage {
        float per_width;
        float at_zero;
        float rises[3];
    };

    OklabMover mover;
    float of_first_band[3] = {};
    float first_middle = 0;
    Passage passages[band_count] = {};

    template <class Real>
    WARPSHOP_HD void operator()(Real* levels) const {
        mover(levels, [this](const OklabOf<Real>& color) {
            const Real way = way_round(color.a, color.b);
            const Real place = select(way < first_middle, way + 4, way);
            Real settings[] = {of_first_band[0], of_first_band[1], of_first_band[2]};
            WARPSHOP_UNROLL
            for (const Passage& passage : passages) {
                const Real t = saturated(multiply_add(place, passage.per_width, passage.at_zero));
                const Real risen = t * t * multiply_add(t, -2, 3);
                for (int which = 0; which < 3; ++which)
                    settings[which] = multiply_add(risen, passage.rises[which], settings[which]);
            }
            const Real square = color.a * color.a + color.b * color.b;
            // A colour that is nearly gray has only noise for a hue.
            const Real brighter = 0.25F * settings[2] * quick_quotient(square, square + 0.03F * 0.03F);
            const Real half_turn = 0.27F * settings[0];
            const Real scale = quick_quotient((1 + settings[1]) * (1 + brighter), 1 + half_turn * half_turn);
            const Real along = scale * (1 - half_turn * half_turn) - 1;
            const Real across = 2 * scale * half_turn;
            return OklabOf<Real>{color.lightness * brighter, along * color.a - across * color.b,
                                 across * color.a + along * color.b};
        });
    }
};

using Formulas = FormulaList<Remix>;

}  // namespace warpshop::filters::mixer
