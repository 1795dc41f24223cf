#pragma once

#include "gpu/core/step.h"

namespace warpshop {

/// The step that does about the same, with `auto`, to a picture scaled by `factor`.
Step miniature(const Step& step, double factor);
/// The step whose cost for each pixel is about the same on a patch that is `factor` times as wide as the picture.
Step step_for_patch(const Step& step, const ImageInfo& picture, double factor);

}  // namespace warpshop
