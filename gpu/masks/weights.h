#pragma once

#include <cmath>

#include "gpu/core/mask.h"
#include "gpu/core/pixel_map.h"

/// The weight that each shape gives a pixel, in floats, for the CPU and the GPU alike.
namespace warpshop::masks {

/// Red, green and blue as fractions of full scale.
template <class Real>
struct RgbOf {
    Real red;
    Real green;
    Real blue;

    WARPSHOP_HD Real luma() const { return 0.2126F * red + 0.7152F * green + 0.0722F * blue; }
};
using Rgb = RgbOf<float>;

using Place = PlaceOf<float>;

template <class Real>
WARPSHOP_HD Real length_of(const Real& x, const Real& y) {
    return square_root(x * x + y * y);
}

/// Smoothstep, from 1 at 0 down to 0 at 1.
template <class Real>
WARPSHOP_HD Real fade(const Real& progress) {
    return 1 - smooth_rise(progress, 0, 1);
}

/// Into the shape's own upright axes. A gradient runs along x, from 0 to 1.
Affine plane_to_shape(const Shape& shape, const MaskSpace& space);

/// A shape on one picture.
struct PlacedShape {
    PlacedShape(const Shape& shape, const MaskSpace& space);

    PixelMap to_shape;
    Form form;
    Combine combine;
    bool invert;
    /// Half of a rectangle's or an ellipse's size.
    Place half_size{};
    float feather;
    float low;
    float high;
    Rgb color;
    float range;

    /// `painted` is what a brush's strokes left there.
    template <Form Which, bool MayBend = true, class Column, class Real>
    WARPSHOP_HD Real weight(Column x, int y, const RgbOf<Real>& input, const Real& painted) const {
        const PlaceOf<Real> place = to_shape.at<MayBend>(place_of(x), static_cast<float>(y));
        if constexpr (Which == Form::gradient) {
            return fade(place.x);
        } else if constexpr (Which == Form::rectangle) {
            return feathered(length_of(at_least(magnitude(place.x) - half_size.x, 0),
                                       at_least(magnitude(place.y) - half_size.y, 0)));
        } else if constexpr (Which == Form::ellipse) {
            // Along the ray from the middle, between this ellipse and the one whose radii are longer by the feather.
            const Real inner = length_of(place.x / half_size.x, place.y / half_size.y);
            const Real outer = length_of(place.x / (half_size.x + feather), place.y / (half_size.y + feather));
            const Real rim = any(inner > 1 && outer < 1) ? fade((inner - 1) * outer / (inner - outer)) : 0;
            return select(inner <= 1, 1, select(outer >= 1, 0, rim));
        } else if constexpr (reads_colors<Which>) {
            return weight_at<Which>(measure<Which>(input));
        } else {
            return painted;
        }
    }

    /// All that a shape by tone or colour sees of a pixel: its luma, or how far it is from the shape's colour.
    template <Form Which, class Real>
    WARPSHOP_HD Real measure(const RgbOf<Real>& input) const {
        if constexpr (Which == Form::tones) return held_within(input.luma(), 0, 1);
        const RgbOf<Real> apart{input.red - color.red, input.green - color.green, input.blue - color.blue};
        const Real luma = apart.luma();
        return length_of(length_of((apart.blue - luma) / 1.8556F, (apart.red - luma) / 1.5748F), luma / 2);
    }

    template <Form Which, class Real>
    WARPSHOP_HD Real weight_at(const Real& measured) const {
        return feathered((Which == Form::tones ? at_least(low - measured, measured - high) : measured - range) -
                         rounding_slack);
    }

    template <Form Which>
    static constexpr bool reads_colors = Which == Form::tones || Which == Form::color;

    /// The mask so far, with this shape's weight taken in.
    template <class Real>
    WARPSHOP_HD Real combined(const Real& mask, const Real& own) const {
        const Real taken = invert ? 1 - own : own;
        return combine == Combine::add ? at_least(mask, taken)
                                       : mask * (combine == Combine::subtract ? 1 - taken : taken);
    }
    /// What a mask starts from if this shape is its first.
    WARPSHOP_HD float start() const { return combine == Combine::add ? 0 : 1; }

    /// Calls `work` with the form as a constant.
    template <class Work>
    WARPSHOP_HD void visit_form(const Work& work) const {
        switch (form) {
            case Form::gradient:
                return work(std::integral_constant<Form, Form::gradient>{});
            case Form::rectangle:
                return work(std::integral_constant<Form, Form::rectangle>{});
            case Form::ellipse:
                return work(std::integral_constant<Form, Form::ellipse>{});
            case Form::brush:
            case Form::object:
                return work(std::integral_constant<Form, Form::brush>{});
            case Form::tones:
                return work(std::integral_constant<Form, Form::tones>{});
            case Form::color:
                return work(std::integral_constant<Form, Form::color>{});
        }
    }

private:
    /// A level that lies exactly on the end of a range is inside it.
    static constexpr float rounding_slack = 2e-7F;

    template <class Real>
    WARPSHOP_HD Real feathered(const Real& outside) const {
        return select(outside <= 0, 1, feather > 0 ? fade(outside / feather) : 0);
    }
};

std::vector<PlacedShape> place_shapes(const Mask& mask, const MaskSpace& space);

}  // namespace warpshop::masks
