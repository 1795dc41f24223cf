#pragma once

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

Survey survey_of(const ImageView& picture);

}  // namespace warpshop
