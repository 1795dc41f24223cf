#pragma once

#include "gpu/masks/paint.h"
#include "gpu/masks/weights.h"

/// Strokes cut into pieces that a tile can pass over quickly, for the CPU and the GPU alike.
namespace warpshop::masks {

/// A circle that holds the centres of a box's pixels, in the masks' plane.
struct Patch {
    Place middle;
    float radius;

    WARPSHOP_HD static Patch around(const PixelMap& to_plane, int left, int top, int width, int height) {
        const Place first = to_plane(left, top);
        const Place last = to_plane(left + width - 1, top + height - 1);
        const Place right = to_plane(left + width - 1, top);
        const Place bottom = to_plane(left, top + height - 1);
        const float diagonal =
            at_least(length_of(last.x - first.x, last.y - first.y), length_of(right.x - bottom.x, right.y - bottom.y));
        // A little wider, so that no rounding and no bend makes a bound untrue.
        return {{(first.x + last.x) / 2, (first.y + last.y) / 2}, 0.53F * diagonal + 1e-6F};
    }
};

struct StrengthBounds {
    float least;
    float most;
};

/// The brush's way between two points of a stroke, in the masks' plane.
struct Leg {
    Rect reach;
    Place start;
    Place along;
    /// 0 for a leg of no length.
    float inverse_square_length;
    /// Flow times pressure.
    float start_strength;
    float strength_change;
    /// The radius with full strength, and the inverse of the width over which it then fades.
    float core;
    float inverse_rim;

    template <class Real>
    WARPSHOP_HD Real strength_at(const PlaceOf<Real>& place) const {
        const Nearest<Real> point = nearest_to(place);
        return (start_strength + point.part * strength_change) * fade((point.distance - core) * inverse_rim);
    }

    /// A leg whose most is not above another's least adds nothing to its stroke there.
    WARPSHOP_HD StrengthBounds strength_over(const Patch& patch) const {
        const float past_core = nearest_to(patch.middle).distance - core;
        const float end_strength = start_strength + strength_change;
        return {at_most(start_strength, end_strength) * fade((past_core + patch.radius) * inverse_rim),
                at_least(start_strength, end_strength) * fade((past_core - patch.radius) * inverse_rim)};
    }

    template <class Real>
    struct Nearest {
        /// Of the way, from 0 to 1.
        Real part;
        Real distance;
    };

    template <class Real>
    WARPSHOP_HD Nearest<Real> nearest_to(const PlaceOf<Real>& place) const {
        const Real x = place.x - start.x;
        const Real y = place.y - start.y;
        const Real part = held_within((x * along.x + y * along.y) * inverse_square_length, 0, 1);
        return {part, length_of(x - part * along.x, y - part * along.y)};
    }
};

/// A few legs in a row.
struct Trail {
    Rect reach;
    int first_leg;
    int end_leg;
    /// A stroke counts once where it crosses itself, so its trails are laid down together.
    int stroke;
    bool erases;
};

struct Trails {
    /// Only what touches the job's output.
    Trails(const Painting& painting, const Job& job);

    std::vector<Leg> legs;
    std::vector<Trail> list;
};

/// The plane's value after one more stroke.
WARPSHOP_HD float laid_down(float plane, float strength, bool erases) {
    return plane + ((erases ? 0.F : 1.F) - plane) * strength;
}

}  // namespace warpshop::masks
