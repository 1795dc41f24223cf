#pragma once

#include "gpu/engine/plan.h"

namespace warpshop {

/// A scale at which a stack does about what it does to the whole picture. Only a scale of 1 is exact.
struct Level {
    double scale = 1;
    /// Picked pixels keep the source's values, for statistics. Averaged ones look better.
    bool picks_pixels = false;

    static Level within(const ImageInfo& source, double most_pixels, bool picks_pixels = false);
};

/// It makes the source of a level. A mosaic is binned.
Plan plan_shrinking(const ImageInfo& source, const CaptureOfStep& capture, Processor processor, Level level);
/// Its first pass shrinks the source, and every variant is `auto`. Throws UsageError.
Plan plan_at_level(const Stack& stack, const ImageInfo& source, Processor processor, Level level);

/// For a picture that is scaled already: the same steps with `auto`, and with their lengths in pixels scaled too.
Stack at_scale(Stack stack, double scale);
/// The step whose cost for each pixel is about the same on a patch that is `factor` times as wide as the picture.
Step step_for_patch(const Step& step, double factor);

}  // namespace warpshop
