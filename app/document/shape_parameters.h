#pragma once

#include <optional>

#include "gpu/core/mask.h"
#include "gpu/core/parameter.h"

namespace warpshop {

/// What controls can set in a shape. Its place is set on the canvas.
const std::vector<Parameter>& shape_parameters();
/// Nothing if the shape's form has no such parameter.
std::optional<Value> shape_value(const Shape& shape, std::string_view id);
/// `low` and `high` push each other along.
void set_shape_value(Shape& shape, std::string_view id, const Value& value);

}  // namespace warpshop
