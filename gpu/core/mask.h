#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "gpu/core/strokes.h"
#include "gpu/core/warp.h"

namespace warpshop {

enum class Form { gradient, rectangle, ellipse, brush, tones, color, object };
inline constexpr std::array<std::string_view, 7> form_names{"gradient", "rectangle", "ellipse", "brush",
                                                            "tones",    "color",     "object"};

enum class Combine { add, subtract, intersect };
inline constexpr std::array<std::string_view, 3> combine_names{"add", "subtract", "intersect"};

struct Selection;

/// What an `object` shape selects; see selection.h. Those with the same content are equal.
struct SharedSelection {
    std::shared_ptr<const Selection> content = {};

    friend bool operator==(const SharedSelection& one, const SharedSelection& other);
};

/// Gives each pixel a weight from 0 to 1. Points are fractions of the source's width and height, and lengths are
/// fractions of its longer side. Each form reads only its own members; docs/masks.md defines the weights.
struct Shape {
    Form form = Form::gradient;
    Combine combine = Combine::add;
    bool invert = false;
    /// A gradient's ends, or a rectangle's opposite corners before it is turned.
    Point from = {};
    Point to = {};
    Point center = {};
    Point radii = {};
    /// Degrees, counter-clockwise about the middle.
    double angle = 0;
    double feather = 0;
    double low = 0;
    double high = 1;
    /// Fractions of full scale.
    std::array<double, 3> color = {};
    double range = 0.1;
    Strokes strokes = {};
    /// A pixel on an edge takes its weight from both sides. Only shapes by tone or colour do that.
    bool follows_edges = false;
    SharedSelection selection = {};

    bool picks_by_value() const { return form == Form::tones || form == Form::color; }
    /// Its weights are made in a pass of their own.
    bool has_plane() const {
        return form == Form::brush || form == Form::object || (follows_edges && picks_by_value());
    }
    friend bool operator==(const Shape&, const Shape&) = default;
};

/// With no shapes it covers everything.
using Mask = std::vector<Shape>;

inline constexpr size_t max_shapes = 256;
/// Shapes that follow edges count too.
inline constexpr size_t max_brushes = 8;
/// How far a point may lie from the source's corner, and how long a length may be.
inline constexpr double mask_reach = 100;
inline constexpr double least_mask_length = 1e-7;

/// Throws UsageError, naming the shape, the key and the cause.
void check_mask(const Mask& mask);
void check_stroke(const Stroke& stroke);

/// Where a picture lies on its source. Distances are measured in a plane in which the source's longer side is 1.
struct MaskSpace {
    /// From a place in the picture into that plane.
    Warp from_picture;
    /// The source's width and height there.
    Point extent;

    /// `to_source` leads from the picture to the source's pixels.
    static MaskSpace of(const Warp& to_source, const ImageInfo& source);
    /// What `from_picture` is like around a point of the plane, and around the source's middle.
    Affine around(Point point) const { return from_picture.near(from_picture.back(point)); }
    Affine typical() const { return around(from_fractions({0.5, 0.5})); }
    Point from_fractions(Point point) const { return {point.x * extent.x, point.y * extent.y}; }
    Point to_fractions(Point point) const { return {point.x / extent.x, point.y / extent.y}; }

    friend bool operator==(const MaskSpace&, const MaskSpace&) = default;
};

/// A rectangle or an ellipse in that plane.
struct ShapeBox {
    Point center;
    Point half_size;
    double angle;

    static ShapeBox of(const Shape& shape, const MaskSpace& space);
    /// From its own upright axes, with the origin in its middle.
    Affine to_plane() const;
    void store_in(Shape& shape, const MaskSpace& space) const;
};

}  // namespace warpshop
