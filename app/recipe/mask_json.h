#pragma once

#include <QJsonArray>

#include "gpu/core/mask.h"

namespace warpshop {

/// Throws UsageError, naming the shape, the stroke and the key. The ranges of a shape's values are check_mask's.
Mask parse_mask(const QJsonArray& shapes);
/// A line for each shape and each stroke, indented for its place in a recipe.
QByteArray format_mask(const Mask& mask);

}  // namespace warpshop
