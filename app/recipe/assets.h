#pragma once

#include <QString>

#include "gpu/core/stack.h"

namespace warpshop {

/// Copies the pictures that the steps put on into the folder's `.warpshop-assets`, and names the copies. The folder can
/// then be moved, and the originals renamed. Throws Error if it cannot be written to.
Stack with_overlays_in(const QString& folder, Stack stack);

}  // namespace warpshop
