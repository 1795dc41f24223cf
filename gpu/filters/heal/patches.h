#pragma once

#include <vector>

#include "gpu/core/image_view.h"
#include "gpu/core/rect.h"
#include "gpu/core/step.h"

namespace warpshop::filters::heal {

inline constexpr int ring_points = 32;
inline constexpr int candidates = 48;

struct Place {
    int x;
    int y;
};

/// A spot in whole pixels.
struct Patch {
    Place center;
    float radius;
    /// Where the original has faded back in, and the ring lies.
    float reach;
    /// The rectangle of the picture that it touches.
    Place begin;
    Place end;
    Place ring[ring_points];
    /// Places inside, one on the way to each point of the ring.
    Place probes[ring_points];
    /// To the places that it may borrow from; some may be repeated.
    Place shifts[candidates];

    Rect touched() const { return {begin.x, begin.y, end.x, end.y}; }
};

/// Of the spots that touch the picture.
std::vector<Patch> patches_of(const Step& step, const ImageInfo& input);
/// What all of those that touch `wanted` read.
Rect read_for(const std::vector<Patch>& patches, const Rect& wanted);
/// Those that touch a part of the picture, counted from its corner.
std::vector<Patch> patches_in(std::vector<Patch> patches, const Rect& part);

}  // namespace warpshop::filters::heal
