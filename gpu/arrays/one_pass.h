#pragma once

#include "gpu/arrays/strided.h"
#include "gpu/core/backend.h"
#include "gpu/core/stack.h"

namespace warpshop::arrays {

/// Where a stack is one pass on a GPU, the copies in and out cost more than it does. So this gives the kernel those
/// arrays as they lie whose rows are like the engine's own, or that its filter has ForArrays for. False, with nothing
/// done, if it can spare no copy.
bool run_one_pass(Backend& gpu, const Stack& stack, const Batch& source, const Batch& result);

}  // namespace warpshop::arrays
