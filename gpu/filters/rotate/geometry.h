#pragma once

#include <numbers>

#include "gpu/core/pixel.h"
#include "gpu/filters/rotate/rotate.h"

namespace warpshop::filters::rotate {

struct Turn {
    double cosine;
    double sine;
};

/// Exact at multiples of 90 degrees.
inline Turn turn_of(const Step& step) {
    const double degrees = step.number("angle");
    const double radians = degrees * std::numbers::pi / 180;
    if (std::fmod(degrees, 90) != 0) return {std::cos(radians), std::sin(radians)};
    return {std::round(std::cos(radians)), std::round(std::sin(radians))};
}

/// Where an output pixel lies in the source, in units in which source pixel (i, j) has its centre at (i, j).
struct Geometry {
    double origin_x;
    double origin_y;
    double cosine;
    double sine;

    WARPSHOP_HD double source_x(double x, double y) const { return origin_x + cosine * x - sine * y; }
    WARPSHOP_HD double source_y(double x, double y) const { return origin_y + sine * x + cosine * y; }
    WARPSHOP_HD bool maps_pixels_onto_pixels() const {
        return cosine * sine == 0 && origin_x == floor(origin_x) && origin_y == floor(origin_y);
    }
};

inline Geometry geometry_of(const Step& step, const ImageInfo& input, const ImageInfo& output) {
    const auto [cosine, sine] = turn_of(step);
    const double left = (1 - output.width) / 2.0;
    const double top = (1 - output.height) / 2.0;
    return {(input.width - 1) / 2.0 + cosine * left - sine * top, (input.height - 1) / 2.0 + sine * left + cosine * top,
            cosine, sine};
}

/// A turn that maps pixels onto pixels copies them, hidden colour included, as `nearest` does.
inline Interpolation interpolation_of(const Step& step, const Geometry& geometry) {
    return geometry.maps_pixels_onto_pixels() ? Interpolation::nearest : step.choice<Interpolation>("interpolation");
}

/// Whether a constant lies beyond the source: transparent if the output has alpha, else black.
WARPSHOP_HD bool is_constant(Edge edge) { return edge == Edge::zero || edge == Edge::transparent; }

WARPSHOP_HD Border border_in_x(Edge edge) {
    if (edge == Edge::wrap || edge == Edge::wrap_x) return Border::wrap;
    return edge == Edge::mirror ? Border::mirror : Border::clamp;
}

WARPSHOP_HD Border border_in_y(Edge edge) { return edge == Edge::wrap_x ? Border::clamp : border_in_x(edge); }

/// The Catmull-Rom weights of the pixels at -1, 0, 1 and 2, for a position `t` from 0 to 1.
WARPSHOP_HD void cubic_weights(float t, float* weights) {
    weights[0] = ((-0.5F * t + 1.F) * t - 0.5F) * t;
    weights[1] = (1.5F * t - 2.5F) * t * t + 1.F;
    weights[2] = ((-1.5F * t + 2.F) * t + 0.5F) * t;
    weights[3] = (0.5F * t - 0.5F) * t * t;
}

}  // namespace warpshop::filters::rotate
