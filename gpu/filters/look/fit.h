#pragma once

#include <span>

#include "gpu/core/capture.h"

namespace warpshop::filters::look {

/// One place, in light with sRGB's primaries.
struct Match {
    Triple scene;
    Triple shown;
};

/// How alike the two pictures' brightnesses are, from -1 to 1. It is 0 where one is flat.
double likeness(std::span<const Match> matches);

/// The look that comes nearest, for light in sRGB's primaries. Nothing where what is shown is monochrome, or is no
/// rendering of the scene. Tones and colours that the picture lacks stay near `standard`.
std::optional<Look> fit_look(std::span<const Match> matches);

}  // namespace warpshop::filters::look
