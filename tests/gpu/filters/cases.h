#pragma once

#include "gpu/core/image.h"
#include "gpu/core/step.h"

namespace warpshop::test {

/// How many of the pairs of a step and a picture are tried.
enum class Effort { thin, usual, full };

/// WARPSHOP_TEST_EFFORT (thin, usual or full), if it is set.
Effort effort_or(Effort otherwise);

struct Case {
    Step step;
    ImageInfo input;
};

/// The filter's defaults, the ends of each range, each choice and the table's further steps, on pictures of every
/// kind and of awkward sizes.
std::vector<Case> cases_of(const Filter& filter, Effort effort);

/// Gray, opaque and with alpha, in each depth.
std::vector<ImageInfo> every_kind(int width, int height);

/// Noise, with patches of white, black, faint noise and hidden colour, and in floats of values beyond 0 to 1.
Image make_patchwork(const ImageInfo& info, uint32_t seed);

/// Such as `box:radius=3 on 31x9 rgba8+alpha`.
std::string describe(const Step& step, const ImageInfo& input);

}  // namespace warpshop::test
