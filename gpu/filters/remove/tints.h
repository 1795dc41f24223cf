#pragma once

#include "gpu/filters/remove/texels.h"

/// Pieces are tinted smoothly, so that they meet each other and the rim with no step in colour.
namespace warpshop::filters::remove {

/// What is added to a patch's colours, in 256ths of a texel's levels.
struct Tint {
    static constexpr int unit = 256;
    int c[3];
};

/// How much a patch's tint should exceed another's, and how much that matters.
struct Tie {
    /// -1 for the pixels that are kept, which have no tint.
    int other;
    int weight;
    Tint step;
};
/// One to each side, and one to those pixels.
inline constexpr int ties_a_patch = 5;

struct MeasureTies {
    Floor floor;
    const Match* matches;
    Tie* ties;

    WARPSHOP_HD void operator()(int index) const {
        const int number = index / ties_a_patch;
        const int side = index % ties_a_patch;
        const bool is_to_kept = side == 4;
        const Place step{side < 2 ? 2 * side - 1 : 0, side < 2 ? 0 : 2 * side - 5};
        Tie tie{is_to_kept ? -1 : floor.number_of(floor.patches[number] + step), 0, {}};
        if (is_to_kept || tie.other >= 0) {
            const Move own = matches[number].move;
            const Move other = is_to_kept ? Move{} : matches[tie.other].move;
            // The overlap begins with the later patch.
            const Place origin = floor.origin_of(floor.patches[std::max(number, tie.other)]);
            const Place end = origin + Place{side < 2 ? cell_side : patch_side, side / 2 == 1 ? cell_side : patch_side};
            for (int y = origin.y; y < end.y; ++y) {
                for (int x = origin.x; x < end.x; ++x) {
                    if (!is_to_kept || floor.hole.at(x, y) == 0)
                        add(tie, floor.borrowed({x, y}, own), floor.borrowed({x, y}, other));
                }
            }
            for (int& sum : tie.step.c) sum = sum * Tint::unit / std::max(tie.weight, 1);
        }
        ties[index] = tie;
    }

    /// A large difference is an edge between two things, which must not glow into either.
    WARPSHOP_HD static void add(Tie& tie, const Texel& own, const Texel& other) {
        constexpr int soft = 48;
        int largest = 0;
        for (int c = 0; c < 3; ++c) largest = std::max(largest, std::abs(other.c[c] - own.c[c]));
        const int likeness = 16 * soft * soft / (soft * soft + largest * largest);
        const int weight = likeness * likeness / 4;
        for (int c = 0; c < 3; ++c) tie.step.c[c] += weight * (other.c[c] - own.c[c]);
        tie.weight += weight;
    }
};

/// One round of Jacobi's method.
struct Relax {
    const Tie* ties;
    const Tint* from;
    Tint* to;

    WARPSHOP_HD void operator()(int number) const {
        constexpr int inertia = 512;
        int weights = inertia;
        int sums[3] = {};
        const Tint own = from[number];
        for (int index = number * ties_a_patch; index < (number + 1) * ties_a_patch; ++index) {
            const Tie& tie = ties[index];
            const Tint other = tie.other < 0 ? Tint{} : from[tie.other];
            for (int c = 0; c < 3; ++c) sums[c] += tie.weight * (other.c[c] + tie.step.c[c] - own.c[c]);
            weights += tie.weight;
        }
        constexpr int most = 64 * Tint::unit;
        for (int c = 0; c < 3; ++c) to[number].c[c] = std::clamp(own.c[c] + sums[c] / weights, -most, +most);
    }
};

}  // namespace warpshop::filters::remove
