#pragma once

#include "gpu/core/pixel_difference.h"
#include "gpu/core/step.h"
#include "gpu/masks/weights.h"

/// The blend modes of W3C Compositing, and how a weight mixes their result into a pixel.
namespace warpshop::masks {

template <class Real>
WARPSHOP_HD Real blend_channel(BlendMode mode, const Real& back, const Real& top) {
    switch (mode) {
        case BlendMode::multiply:
            return back * top;
        case BlendMode::screen:
            return back + top - back * top;
        case BlendMode::overlay:
            return select(back <= 0.5F, 2 * back * top, 1 - 2 * (1 - back) * (1 - top));
        case BlendMode::soft_light: {
            const Real lifted =
                select(back <= 0.25F, ((16 * back - 12) * back + 4) * back, square_root(at_least(back, 0.25F)));
            return select(top <= 0.5F, back - (1 - 2 * top) * back * (1 - back),
                          back + (2 * top - 1) * (lifted - back));
        }
        case BlendMode::darken:
            return at_most(back, top);
        case BlendMode::lighten:
            return at_least(back, top);
        case BlendMode::difference:
            return magnitude(back - top);
        default:
            return top;
    }
}

template <class Real>
WARPSHOP_HD Real luminosity_of(const RgbOf<Real>& color) {
    return 0.3F * color.red + 0.59F * color.green + 0.11F * color.blue;
}

/// Moves a colour to this luminosity, then towards gray until it fits. The range widens for floats beyond 0 to 1.
template <class Real>
WARPSHOP_HD RgbOf<Real> with_luminosity(const RgbOf<Real>& color, const Real& wanted) {
    const Real own = luminosity_of(color);
    const RgbOf<Real> chroma{color.red - own, color.green - own, color.blue - own};
    const Real below = -at_most(chroma.red, at_most(chroma.green, chroma.blue));
    const Real above = at_least(chroma.red, at_least(chroma.green, chroma.blue));
    const Real room_below = at_least(wanted, 0);
    const Real room_above = at_least(1 - wanted, 0);
    const Real kept =
        at_most(select(below > room_below, room_below / below, 1), select(above > room_above, room_above / above, 1));
    return {wanted + kept * chroma.red, wanted + kept * chroma.green, wanted + kept * chroma.blue};
}

template <class Real>
WARPSHOP_HD RgbOf<Real> blend_colors(BlendMode mode, const RgbOf<Real>& back, const RgbOf<Real>& top) {
    if (mode == BlendMode::color) return with_luminosity(top, luminosity_of(back));
    if (mode == BlendMode::luminosity) return with_luminosity(back, luminosity_of(top));
    return {blend_channel(mode, back.red, top.red), blend_channel(mode, back.green, top.green),
            blend_channel(mode, back.blue, top.blue)};
}

template <class Real>
WARPSHOP_HD RgbOf<Real> color_times(const LevelsOf<Real>& levels, float factor) {
    return {levels.c[0] * factor, levels.c[1] * factor, levels.c[2] * factor};
}

/// Mixes a step's input with its filter's result, which has the output's depth.
class Mixer {
public:
    Mixer(BlendMode mode, const ImageInfo& input, const ImageInfo& output)
        : mode_(mode),
          input_unit_(1 / input.full_scale()),
          to_output_(output.full_scale() / input.full_scale()),
          full_(output.full_scale()),
          unit_(1 / full_) {}

    template <class Real>
    WARPSHOP_HD RgbOf<Real> fractions_of(const LevelsOf<Real>& input) const {
        return color_times(input, input_unit_);
    }

    template <class Real>
    WARPSHOP_HD LevelsOf<Real> operator()(const LevelsOf<Real>& input, LevelsOf<Real> top, const Real& weight) const {
        LevelsOf<Real> back{
            {input.c[0] * to_output_, input.c[1] * to_output_, input.c[2] * to_output_, input.c[3] * to_output_}};
        if (!any(weight > 0)) return back;
        if (mode_ != BlendMode::normal) {
            const RgbOf<Real> blended = blend_colors(mode_, fractions_of(input), color_times(top, unit_));
            top = {{blended.red * full_, blended.green * full_, blended.blue * full_, top.c[3]}};
        }
        if (!any(weight < 1)) return top;
        const Real alpha = back.c[3] + weight * (top.c[3] - back.c[3]);
        // Each colour counts as much as it is opaque, so that a hidden one does not show.
        const auto is_even = top.c[3] == back.c[3] || alpha <= 0;
        const Real share = any(!is_even) ? select(is_even, weight, weight * top.c[3] / alpha) : weight;
        for (int c = 0; c < 4; ++c) {
            const Real mixed = c == 3 ? alpha : back.c[c] + share * (top.c[c] - back.c[c]);
            // Either end is exact, whatever infinities the other side holds.
            back.c[c] = select(weight > 0, select(weight < 1, mixed, top.c[c]), back.c[c]);
        }
        return back;
    }

private:
    BlendMode mode_;
    float input_unit_;
    float to_output_;
    float full_;
    float unit_;
};

}  // namespace warpshop::masks
