#include "gpu/core/mask.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gpu/core/error.h"
#include "gpu/core/parameter.h"
#include "gpu/core/selection.h"

namespace warpshop {
namespace {

void check_range(const char* key, double value, double least, double most) {
    if (value >= least && value <= most) return;
    throw UsageError(std::string(key) + " must be from " + format_value(least) + " to " + format_value(most) +
                     ", not " + format_value(value));
}

void check_place(const char* key, Point point) {
    for (const double value : {point.x, point.y}) check_range(key, value, -mask_reach, mask_reach);
}

void check_shape(const Shape& shape) {
    check_place("from", shape.from);
    check_place("to", shape.to);
    check_place("center", shape.center);
    check_range("angle", shape.angle, -360, 360);
    check_range("feather", shape.feather, 0, mask_reach);
    check_range("low", shape.low, 0, 1);
    check_range("high", shape.high, shape.low, 1);
    check_range("range", shape.range, 0, 1);
    for (const double value : shape.color) check_range("color", value, 0, 1);
    if (shape.form == Form::object) check_selection(shape.selection.content ? *shape.selection.content : Selection());
    if (shape.form == Form::ellipse) {
        for (const double value : {shape.radii.x, shape.radii.y}) {
            check_range("radii", value, least_mask_length, mask_reach);
        }
    }
    if (shape.form == Form::gradient &&
        std::hypot(shape.to.x - shape.from.x, shape.to.y - shape.from.y) < least_mask_length) {
        throw UsageError("from and to must be two different points");
    }
}

}  // namespace

void check_mask(const Mask& mask) {
    if (mask.size() > max_shapes) throw UsageError("a mask holds at most " + std::to_string(max_shapes) + " shapes");
    if (static_cast<size_t>(std::ranges::count_if(mask, &Shape::has_plane)) > max_brushes) {
        throw UsageError("a mask holds at most " + std::to_string(max_brushes) +
                         " brush shapes, objects and shapes that follow edges");
    }
    for (size_t index = 0; index < mask.size(); ++index) {
        try {
            check_shape(mask[index]);
        } catch (const UsageError& error) {
            const std::string_view form = form_names.at(static_cast<size_t>(mask[index].form));
            throw UsageError("mask shape " + std::to_string(index + 1) + ": " + std::string(form) + ": " +
                             error.what());
        }
    }
}

void check_stroke(const Stroke& stroke) {
    check_range("radius", stroke.radius, least_mask_length, mask_reach);
    check_range("hardness", stroke.hardness, 0, 1);
    check_range("flow", stroke.flow, 0, 1);
    if (stroke.points.empty()) throw UsageError("points must hold at least one point");
    for (const StrokePoint& point : stroke.points) {
        check_place("points", {point.x, point.y});
        check_range("a point's pressure", point.pressure, 0, 1);
    }
}

MaskSpace MaskSpace::of(const Warp& to_source, const ImageInfo& source) {
    const double longer = std::max(source.width, source.height);
    return {Affine::scale(1 / longer, 1 / longer) * to_source, {source.width / longer, source.height / longer}};
}

ShapeBox ShapeBox::of(const Shape& shape, const MaskSpace& space) {
    if (shape.form == Form::ellipse) return {space.from_fractions(shape.center), shape.radii, shape.angle};
    const Point from = space.from_fractions(shape.from);
    const Point to = space.from_fractions(shape.to);
    return {{(from.x + to.x) / 2, (from.y + to.y) / 2},
            {std::abs(to.x - from.x) / 2, std::abs(to.y - from.y) / 2},
            shape.angle};
}

Affine ShapeBox::to_plane() const {
    const double cosine = std::cos(angle * std::numbers::pi / 180);
    const double sine = std::sin(angle * std::numbers::pi / 180);
    return {cosine, sine, center.x, -sine, cosine, center.y};
}

void ShapeBox::store_in(Shape& shape, const MaskSpace& space) const {
    shape.angle = angle;
    if (shape.form == Form::ellipse) {
        shape.center = space.to_fractions(center);
        shape.radii = half_size;
    } else {
        shape.from = space.to_fractions({center.x - half_size.x, center.y - half_size.y});
        shape.to = space.to_fractions({center.x + half_size.x, center.y + half_size.y});
    }
}

}  // namespace warpshop
