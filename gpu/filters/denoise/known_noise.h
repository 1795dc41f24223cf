#pragma once

#include "gpu/core/step.h"

namespace warpshop::filters::denoise {

/// `denoise` at its usual strength, for noise of these deviations in place of what it would measure.
Step of_known_noise(double in_brightness, double in_color);

}  // namespace warpshop::filters::denoise
