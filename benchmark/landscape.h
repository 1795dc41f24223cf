#pragma once

#include "gpu/core/stack.h"

namespace warpshop {

/// A typical edit: seven steps at full precision, one of them masked.
Stack landscape_edit();

}  // namespace warpshop
