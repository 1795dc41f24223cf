#pragma once

#include <functional>
#include <string>

#include "gpu/core/image_view.h"
#include "gpu/core/step.h"

namespace warpshop {

std::string opencv_version();

/// OpenCV's call for a step on an opaque 8-bit picture, with the step's default border, on as many threads as ours.
/// Its working pictures are allocated by the first run. Throws UsageError for a filter that has no such call.
std::function<void()> opencv_job(const Step& step, const ImageView& input, const ImageView& output);

}  // namespace warpshop
