#pragma once

#include "gpu/core/step.h"
#include "gpu/masks/weights.h"

/// The blend modes of W3C Compositing, and how a weight mixes their result into a pixel.
namespace warpshop::masks {

WARPSHOP_HD float blend_channel(BlendMode mode, float back, float top) {
    switch (mode) {
        case BlendMode::multiply:
            return back * top;
        case BlendMode::screen:
            return back + top - back * top;
        case BlendMode::overlay:
            return back <= 0.5F ? 2 * back * top : 1 - 2 * (1 - back) * (1 - top);
        case BlendMode::soft_light: {
            if (top <= 0.5F) return back - (1 - 2 * top) * back * (1 - back);
            const float lifted = back <= 0.25F ? ((16 * back - 12) * back + 4) * back : sqrtf(back);
            return back + (2 * top - 1) * (lifted - back);
        }
        case BlendMode::darken:
            return at_most(back, top);
        case BlendMode::lighten:
            return at_least(back, top);
        case BlendMode::difference:
            return fabsf(back - top);
        default:
            return top;
    }
}

WARPSHOP_HD float luminosity_of(const Rgb& color) {
    return 0.3F * color.red + 0.59F * color.green + 0.11F * color.blue;
}

/// Moves a colour to this luminosity, then towards gray until it fits. The range widens for floats beyond 0 to 1.
WARPSHOP_HD Rgb with_luminosity(const Rgb& color, float wanted) {
    const float own = luminosity_of(color);
    const Rgb chroma{color.red - own, color.green - own, color.blue - own};
    const float below = -at_most(chroma.red, at_most(chroma.green, chroma.blue));
    const float above = at_least(chroma.red, at_least(chroma.green, chroma.blue));
    const float room_below = at_least(wanted, 0);
    const float room_above = at_least(1 - wanted, 0);
    const float kept =
        at_most(below > room_below ? room_below / below : 1, above > room_above ? room_above / above : 1);
    return {wanted + kept * chroma.red, wanted + kept * chroma.green, wanted + kept * chroma.blue};
}

WARPSHOP_HD Rgb blend_colors(BlendMode mode, const Rgb& back, const Rgb& top) {
    if (mode == BlendMode::color) return with_luminosity(top, luminosity_of(back));
    if (mode == BlendMode::luminosity) return with_luminosity(back, luminosity_of(top));
    return {blend_channel(mode, back.red, top.red), blend_channel(mode, back.green, top.green),
            blend_channel(mode, back.blue, top.blue)};
}

/// A pixel's four levels, with straight alpha.
struct Levels {
    float red;
    float green;
    float blue;
    float alpha;

    WARPSHOP_HD Rgb color_times(float factor) const { return {red * factor, green * factor, blue * factor}; }
};

/// Mixes a step's input with its filter's result, which has the output's depth.
class Mixer {
public:
    Mixer(BlendMode mode, const ImageInfo& input, const ImageInfo& output)
        : mode_(mode),
          input_unit_(1 / input.full_scale()),
          to_output_(output.full_scale() / input.full_scale()),
          full_(output.full_scale()),
          unit_(1 / full_) {}

    WARPSHOP_HD Rgb fractions_of(const Levels& input) const { return input.color_times(input_unit_); }

    WARPSHOP_HD Levels operator()(const Levels& input, Levels top, float weight) const {
        const Levels back{input.red * to_output_, input.green * to_output_, input.blue * to_output_,
                          input.alpha * to_output_};
        // Either end is exact, whatever infinities the other side holds.
        if (weight <= 0) return back;
        if (mode_ != BlendMode::normal) {
            const Rgb blended = blend_colors(mode_, fractions_of(input), top.color_times(unit_));
            top = {blended.red * full_, blended.green * full_, blended.blue * full_, top.alpha};
        }
        if (weight >= 1) return top;
        const float alpha = back.alpha + weight * (top.alpha - back.alpha);
        // Each colour counts as much as it is opaque, so that a hidden one does not show.
        const float share = top.alpha == back.alpha || alpha <= 0 ? weight : weight * top.alpha / alpha;
        return {back.red + share * (top.red - back.red), back.green + share * (top.green - back.green),
                back.blue + share * (top.blue - back.blue), alpha};
    }

private:
    BlendMode mode_;
    float input_unit_;
    float to_output_;
    float full_;
    float unit_;
};

}  // namespace warpshop::masks
