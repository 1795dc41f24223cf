#pragma once

#include "gpu/core/step.h"

namespace warpshop {

/// The step that does about the same, with `auto`, to a picture scaled by `factor`.
Step miniature(const Step& step, double factor);

}  // namespace warpshop
