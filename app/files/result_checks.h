#pragma once

#include "app/files/picture.h"
#include "gpu/core/stack.h"

namespace warpshop {

// These refuse a result that cannot be what the user meant. Whatever writes a picture calls both.

/// Throws UsageError for a hiding step that covers no pixel, and for levels that are not typed as fractions.
void check_steps(const Stack& stack, const ImageInfo& source);

/// Throws UsageError, naming the range, if floats that are far from 0 to 1 would be cut to integers of the `saved`
/// depth. `result` is what the steps made of the source.
void check_range(const Picture& source, const Stack& stack, const ImageView& result, Depth saved);

}  // namespace warpshop
