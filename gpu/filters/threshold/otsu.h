#pragma once

#include "gpu/core/filter.h"

namespace warpshop::filters::threshold {

/// The fraction of full scale that best parts a host picture's lumas into two classes (Otsu, 1979).
double otsu_level(const ImageView& picture);

/// It makes one float, that level.
FilterSurvey otsu_survey(const ImageInfo& input);

}  // namespace warpshop::filters::threshold
