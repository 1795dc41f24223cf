#pragma once

#include "app/render/frame.h"

namespace warpshop {

/// The variant and time of one side of a comparison: 0 is the left, and 1 the right.
QString side_text(const Frame& frame, size_t side);
/// The speed-up, and how far the pictures differ.
QString comparison_text(const Frame& frame);

}  // namespace warpshop
