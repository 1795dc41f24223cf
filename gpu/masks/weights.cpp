#include "gpu/masks/weights.h"

namespace warpshop::masks {

Affine plane_to_shape(const Shape& shape, const MaskSpace& space) {
    if (shape.form != Form::gradient) return ShapeBox::of(shape, space).to_plane().inverse();
    const Point from = space.from_fractions(shape.from);
    const Point to = space.from_fractions(shape.to);
    const Point along{to.x - from.x, to.y - from.y};
    return Affine{along.x, -along.y, from.x, along.y, along.x, from.y}.inverse();
}

PlacedShape::PlacedShape(const Shape& shape, const MaskSpace& space)
    : to_shape(plane_to_shape(shape, space) * space.from_picture),
      form(shape.form),
      combine(shape.combine),
      invert(shape.invert),
      feather(static_cast<float>(shape.feather)),
      low(static_cast<float>(shape.low)),
      high(static_cast<float>(shape.high)),
      color{static_cast<float>(shape.color[0]), static_cast<float>(shape.color[1]), static_cast<float>(shape.color[2])},
      range(static_cast<float>(shape.range)) {
    const Point half = ShapeBox::of(shape, space).half_size;
    half_size = {static_cast<float>(half.x), static_cast<float>(half.y)};
}

std::vector<PlacedShape> place_shapes(const Mask& mask, const MaskSpace& space) {
    std::vector<PlacedShape> placed;
    placed.reserve(mask.size());
    for (const Shape& shape : mask) placed.emplace_back(shape, space);
    return placed;
}

}  // namespace warpshop::masks
