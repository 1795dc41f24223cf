#include "app/document/shape_handles.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace warpshop {
namespace {

constexpr double least_half_size = 1e-5;

bool is_box(const Shape& shape) { return shape.form == Form::rectangle || shape.form == Form::ellipse; }

Point halfway(Point one, Point other) { return {(one.x + other.x) / 2, (one.y + other.y) / 2}; }

/// Counter-clockwise from the x axis, where y runs down.
double degrees_of(double x, double y) { return std::atan2(-y, x) * 180 / std::numbers::pi; }

/// Moves one edge along an axis while the opposite one stays, and gives the new middle.
double move_edge(double& half_size, double side, double place) {
    if (side == 0) return 0;
    const double opposite = -side * half_size;
    half_size = std::max(std::abs(place - opposite) / 2, least_half_size);
    return (place + opposite) / 2;
}

Shape drag_gradient(Shape shape, const Handle& handle, Point place, const MaskSpace& space) {
    if (handle.job == Handle::Job::move) {
        const Point distance = space.to_fractions({place.x - handle.place.x, place.y - handle.place.y});
        for (Point* end : {&shape.from, &shape.to}) *end = Affine::shift(distance.x, distance.y)(*end);
    } else {
        (handle.side.x < 0 ? shape.from : shape.to) = space.to_fractions(place);
    }
    return shape;
}

}  // namespace

std::vector<Handle> handles_of(const Shape& shape, const MaskSpace& space, double gap) {
    using enum Handle::Job;
    if (shape.form == Form::gradient) {
        const Point from = space.from_fractions(shape.from);
        const Point to = space.from_fractions(shape.to);
        return {{move, halfway(from, to)}, {resize, from, {-1, 0}}, {resize, to, {1, 0}}};
    }
    if (!is_box(shape)) return {};
    const ShapeBox box = ShapeBox::of(shape, space);
    const Affine to_plane = box.to_plane();
    const auto [half_width, half_height] = box.half_size;
    std::vector<Handle> handles{{move, box.center},
                                {turn, to_plane({0, -half_height - gap})},
                                {feather, to_plane({half_width + shape.feather + gap, 0})}};
    for (const double x : {-1.0, 0.0, 1.0}) {
        for (const double y : {-1.0, 0.0, 1.0}) {
            const bool is_on_outline = (x == 0) != (y == 0) || (x != 0 && shape.form == Form::rectangle);
            if (is_on_outline) handles.push_back({resize, to_plane({x * half_width, y * half_height}), {x, y}});
        }
    }
    return handles;
}

Shape with_handle_at(Shape shape, const Handle& handle, Point place, const MaskSpace& space, double gap) {
    if (!is_box(shape)) return drag_gradient(std::move(shape), handle, place, space);
    ShapeBox box = ShapeBox::of(shape, space);
    const Affine to_plane = box.to_plane();
    const Point own = to_plane.inverse()(place);
    switch (handle.job) {
        case Handle::Job::feather:
            shape.feather = std::max(own.x - box.half_size.x - gap, 0.0);
            return shape;
        case Handle::Job::move:
            box.center = place;
            break;
        case Handle::Job::turn:
            box.angle = std::remainder(degrees_of(place.x - box.center.x, place.y - box.center.y) - 90, 360);
            break;
        case Handle::Job::resize:
            box.center = to_plane(
                {move_edge(box.half_size.x, handle.side.x, own.x), move_edge(box.half_size.y, handle.side.y, own.y)});
            break;
    }
    box.store_in(shape, space);
    return shape;
}

Shape drawn_shape(Form form, Point from, Point to, const MaskSpace& space) {
    if (form == Form::gradient) return {.from = space.to_fractions(from), .to = space.to_fractions(to)};
    const Affine upright = space.typical();
    ShapeBox box{halfway(from, to), {}, std::remainder(degrees_of(upright.xx, upright.yx), 180)};
    const Point corner = box.to_plane().inverse()(to);
    box.half_size = {std::max(std::abs(corner.x), least_half_size), std::max(std::abs(corner.y), least_half_size)};
    Shape shape{.form = form};
    box.store_in(shape, space);
    if (form == Form::ellipse) shape.feather = std::min(box.half_size.x, box.half_size.y) / 2;
    return shape;
}

}  // namespace warpshop
