#pragma once

#include "gpu/core/mask.h"

namespace warpshop {

/// A place at which a shape can be grabbed. Places and lengths here are in the plane of a MaskSpace.
struct Handle {
    enum class Job { move, resize, turn, feather };

    Job job;
    Point place;
    /// What `resize` moves, as -1, 0 or 1 on each of the shape's axes. A gradient's ends are -1 and 1 on x.
    Point side = {};
};

/// The one that moves it comes first; none for a shape that has no place. `gap` keeps them apart.
std::vector<Handle> handles_of(const Shape& shape, const MaskSpace& space, double gap);
/// The shape after one of those handles has been dragged to a place.
Shape with_handle_at(Shape shape, const Handle& handle, Point place, const MaskSpace& space, double gap);
/// The gradient, rectangle or ellipse that a drag draws. A box stands upright in the space's picture.
Shape drawn_shape(Form form, Point from, Point to, const MaskSpace& space);

}  // namespace warpshop
