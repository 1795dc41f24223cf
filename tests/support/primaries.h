#pragma once

#include "gpu/core/colors.h"

namespace warpshop::test {

/// Rec. 2020's.
inline constexpr Primaries wide_primaries{
    {{1.6605F, -0.5876F, -0.0729F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1188F}}};

}  // namespace warpshop::test
