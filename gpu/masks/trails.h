#pragma once

#include "gpu/masks/paint.h"
#include "gpu/masks/weights.h"

/// Strokes cut into pieces that a tile can pass over quickly, for the CPU and the GPU alike.
namespace warpshop::masks {

/// Columns and rows of a job's output; the ends are excluded.
struct PixelBox {
    int left;
    int top;
    int right;
    int bottom;

    WARPSHOP_HD bool meets(const PixelBox& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
};

/// The brush's way between two points of a stroke, in the masks' plane.
struct Leg {
    PixelBox reach;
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

    WARPSHOP_HD float strength_at(Place place) const {
        const float x = place.x - start.x;
        const float y = place.y - start.y;
        const float part = held_within((x * along.x + y * along.y) * inverse_square_length, 0, 1);
        const float distance = length_of(x - part * along.x, y - part * along.y);
        return (start_strength + part * strength_change) * fade((distance - core) * inverse_rim);
    }
};

/// A few legs in a row.
struct Trail {
    PixelBox reach;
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
