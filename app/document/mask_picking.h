#pragma once

#include <QRectF>

#include "gpu/core/stack.h"

namespace warpshop {

/// The stack whose result is a few samples of a step's input: those under an area of the whole stack's result.
/// Throws UsageError.
Stack sampling_stack(const Stack& stack, size_t step, const ImageInfo& source, const QRectF& area);
/// The `tones` or `color` shape that covers most of these samples.
Shape picked_shape(Form form, const ImageView& samples, ColorSpace space);

}  // namespace warpshop
