#pragma once

#include <cmath>

#include "gpu/core/bounds.h"
#include "gpu/core/mask.h"

/// The weight that each shape gives a pixel, in floats, for the CPU and the GPU alike.
namespace warpshop::masks {

/// Red, green and blue as fractions of full scale.
struct Rgb {
    float red;
    float green;
    float blue;

    WARPSHOP_HD float luma() const { return 0.2126F * red + 0.7152F * green + 0.0722F * blue; }
};

struct Place {
    float x;
    float y;
};

/// From a pixel's column and row to the place of its centre.
class PixelMap {
public:
    explicit PixelMap(const Affine& from_picture) {
        const Affine map = from_picture * Affine::shift(0.5, 0.5);
        across_ = {static_cast<float>(map.xx), static_cast<float>(map.yx)};
        down_ = {static_cast<float>(map.xy), static_cast<float>(map.yy)};
        origin_ = {static_cast<float>(map.dx), static_cast<float>(map.dy)};
    }

    WARPSHOP_HD Place operator()(int column, int row) const {
        const auto x = static_cast<float>(column);
        const auto y = static_cast<float>(row);
        return {product(across_.x, x) + (product(down_.x, y) + origin_.x),
                product(across_.y, x) + (product(down_.y, y) + origin_.y)};
    }

private:
    /// Never fused with a sum, so that a pixel on a hard edge falls to the same side on every processor.
    WARPSHOP_HD static float product(float first, float second) {
#ifdef __CUDA_ARCH__
        return __fmul_rn(first, second);
#else
        return first * second;
#endif
    }

    Place across_{};
    Place down_{};
    Place origin_{};
};

WARPSHOP_HD float length_of(float x, float y) { return sqrtf(x * x + y * y); }

/// Smoothstep, from 1 at 0 down to 0 at 1.
WARPSHOP_HD float fade(float progress) {
    const float t = held_within(progress, 0, 1);
    return 1 - t * t * (3 - 2 * t);
}

/// A shape on one picture.
struct PlacedShape {
    PlacedShape(const Shape& shape, const MaskSpace& space);

    /// Into the shape's own upright axes. A gradient runs along x, from 0 to 1.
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
    template <Form Which>
    WARPSHOP_HD float weight(int x, int y, const Rgb& input, float painted) const {
        const Place place = to_shape(x, y);
        if constexpr (Which == Form::gradient) {
            return fade(place.x);
        } else if constexpr (Which == Form::rectangle) {
            return feathered(
                length_of(at_least(fabsf(place.x) - half_size.x, 0), at_least(fabsf(place.y) - half_size.y, 0)));
        } else if constexpr (Which == Form::ellipse) {
            // Along the ray from the middle, between this ellipse and the one whose radii are longer by the feather.
            const float inner = length_of(place.x / half_size.x, place.y / half_size.y);
            const float outer = length_of(place.x / (half_size.x + feather), place.y / (half_size.y + feather));
            return inner <= 1 ? 1 : outer >= 1 ? 0 : fade((inner - 1) * outer / (inner - outer));
        } else if constexpr (Which == Form::tones) {
            const float luma = held_within(input.luma(), 0, 1);
            return feathered(at_least(low - luma, luma - high) - rounding_slack);
        } else if constexpr (Which == Form::color) {
            const Rgb apart{input.red - color.red, input.green - color.green, input.blue - color.blue};
            const float luma = apart.luma();
            const float chroma = length_of((apart.blue - luma) / 1.8556F, (apart.red - luma) / 1.5748F);
            return feathered(length_of(chroma, luma / 2) - range - rounding_slack);
        } else {
            return painted;
        }
    }

    /// The mask so far, with this shape's weight taken in.
    WARPSHOP_HD float combined(float mask, float own) const {
        const float taken = invert ? 1 - own : own;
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

    WARPSHOP_HD float feathered(float outside) const {
        return outside <= 0 ? 1 : feather > 0 ? fade(outside / feather) : 0;
    }
};

std::vector<PlacedShape> place_shapes(const Mask& mask, const MaskSpace& space);

}  // namespace warpshop::masks
