#pragma once

#include <cmath>
#include <numbers>

#include "gpu/core/color_conversion.h"
#include "gpu/core/image_view.h"
#include "gpu/core/point_formula.h"
#include "gpu/core/step.h"

namespace warpshop::filters::color {

/// Hue, saturation and contrast as one map of levels. Each row sums to `contrast`, so gray stays gray.
struct Matrix {
    static constexpr PointKind kind = PointKind::mixer;
    float rows[3][3];
    float contrast;
    float offset;

    template <class Real>
    WARPSHOP_HD Real operator()(int channel, const Real& red, const Real& green, const Real& blue) const {
        return rows[channel][0] * red + rows[channel][1] * green + rows[channel][2] * blue + offset;
    }
    template <class Real>
    WARPSHOP_HD Real operator()(const Real& gray) const {
        return gray * contrast + offset;
    }
};

/// Vibrance and then the matrix. It is a formula apart, so that a step without vibrance pays nothing for it.
struct Vibrant {
    static constexpr PointKind kind = PointKind::mixer;
    Matrix matrix;
    float vibrance;
    /// Added to the brightest colour, so that a dark pixel's noise does not count as saturation.
    float dark_level;
    float luma[3];

    template <class Real>
    WARPSHOP_HD Real operator()(int channel, const Real& red, const Real& green, const Real& blue) const {
        const Real most = larger_of(red, larger_of(green, blue));
        const Real least = smaller_of(red, smaller_of(green, blue));
        const Real dullness = larger_of(1 - quick_quotient(most - least, larger_of(most, 0) + dark_level), 0);
        const Real gain = vibrance * dullness * dullness;
        const Real gray = luma[0] * red + luma[1] * green + luma[2] * blue;
        return matrix(channel, red + gain * (red - gray), green + gain * (green - gray), blue + gain * (blue - gray));
    }
    template <class Real>
    WARPSHOP_HD Real operator()(const Real& gray) const {
        return matrix(gray);
    }
};

using Formulas = FormulaList<Matrix, Vibrant>;

inline constexpr Triple srgb_luma{0.213, 0.715, 0.072};

inline Triple luma_of(const Step& step, const ImageInfo& input) {
    return weights_in(step.colors_of(input).primaries, srgb_luma);
}

inline Matrix matrix_of(const Step& step, const ImageInfo& input) {
    const Triple luma = luma_of(step, input);
    constexpr double quarter_turn[3][3] = {{-0.213, -0.715, 0.928}, {0.143, 0.140, -0.283}, {-0.787, 0.715, 0.072}};
    const double hue = step.number("hue") * std::numbers::pi / 180;
    const double saturation = step.number("saturation");
    const double contrast = step.number("contrast");

    Matrix matrix{{}, static_cast<float>(contrast), static_cast<float>((1 - contrast) / 2 * input.full_scale())};
    for (int column = 0; column < 3; ++column) {
        double turned[3];
        double gray = 0;
        for (int row = 0; row < 3; ++row) {
            const double chroma = (row == column ? 1 : 0) - srgb_luma[column];
            turned[row] = srgb_luma[column] + std::cos(hue) * chroma + std::sin(hue) * quarter_turn[row][column];
            gray += luma[row] * turned[row];
        }
        // The turn keeps sRGB's luma, and this makes it keep the picture's.
        double lost = luma[column] - srgb_luma[column];
        for (int row = 0; row < 3; ++row) lost += (srgb_luma[row] - luma[row]) * turned[row];
        for (int row = 0; row < 3; ++row) {
            matrix.rows[row][column] = static_cast<float>(contrast * (gray + lost + saturation * (turned[row] - gray)));
        }
    }
    return matrix;
}

inline Vibrant vibrant_of(const Step& step, const ImageInfo& input) {
    const auto [red, green, blue] = luma_of(step, input);
    return {matrix_of(step, input),
            static_cast<float>(step.number("vibrance")),
            input.full_scale() / 10,
            {static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue)}};
}

}  // namespace warpshop::filters::color
