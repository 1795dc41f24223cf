#pragma once

#include "gpu/core/image.h"
#include "gpu/core/stack.h"
#include "gpu/present/view.h"

namespace warpshop {

/// How the values of a step's input are spread.
struct Survey {
    /// Over 0 to 1.
    Histogram whole = {};
    /// What a slider for a level should cover: 0 to 1, unless the values leave that or use little of it.
    ValueRange span = {};
    Histogram over_span = {};
    /// Without the darkest and the brightest thousandth of the samples.
    ValueRange bulk = {};
};

/// About 100,000 of the result's pixels. Throws UsageError or Cancelled.
Image sample_result(const Image& source, const Stack& stack, const std::stop_token& stop);
Survey survey_of(const ImageView& picture);
/// Otsu's level, as one that the picture's samples can have.
double starting_threshold(const ImageView& picture);

}  // namespace warpshop
