#pragma once

#include "gpu/core/capture.h"
#include "gpu/core/filter.h"

namespace warpshop::filters::lens {

/// All that a step does to one picture. Its centre and unit are in pixels.
struct Correction : LensProfile {
    bool moves_pixels() const { return bends != std::array<Bend, 3>(); }
    bool has_fringes() const { return bends[0] != bends[1] || bends[2] != bends[1]; }
    bool changes_light() const { return stops != std::array<double, 3>(); }
    Warp warp(size_t channel) const;
};

/// Throws UsageError.
Correction correction_of(const Step& step, const ImageInfo& input);

}  // namespace warpshop::filters::lens
