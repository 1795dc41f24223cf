#pragma once

#include "gpu/filters/remove/search.h"
#include "gpu/filters/remove/tints.h"

/// The hole is laid out in a few large pieces whose seams show least: at the smallest size from the moves that the
/// search found, and at each larger one by shifting the pieces and their seams a little.
namespace warpshop::filters::remove {

/// Adds the moves that most patches chose, no two of them nearly alike.
void add_favourites(std::vector<Move>& moves, const std::vector<Match>& matches, const Storey& storey, size_t most);

/// A patch takes its share of what the patch around it borrowed at half the size, which is as clear as that was.
struct Inherit {
    Floor coarse;
    const Match* coarse_matches;
    const Tint* coarse_tints;
    Floor floor;
    Match* matches;
    Tint* tints;

    WARPSHOP_HD void operator()(int number) const {
        const Place patch = floor.patches[number];
        const Place origin = floor.origin_of(patch);
        const int parent = coarse.numbers.at(clamp_index(patch.x / 2, coarse.numbers.width),
                                             clamp_index(patch.y / 2, coarse.numbers.height));
        const Move move = coarse_matches[parent].move.enlarged(1);
        matches[number] = {move.stretches() ? move : Move::of({}, floor.held_inside(move(origin)) - origin), 0};
        tints[number] = coarse_tints[parent];
    }
};

/// One broken line shows more than many faint seams do.
WARPSHOP_HD int seam_cost(int distance) { return std::min(distance + distance * distance / 200, 60'000); }

/// What a patch is offered beside the move that it has.
enum class Offered { favourites, neighbours, nudges };
inline constexpr int local_offers = 9;

struct Offer {
    /// With no lookouts, only the pixels that are kept count.
    Judge judge;
    const Match* matches;
    Offered offered;
    const Move* favourites;
    int count;
    Match* offers;

    WARPSHOP_HD Move move_for(int number, int offer) const {
        const Floor& floor = judge.floor;
        const Move own = matches[number].move;
        if (offer == 0) return own;
        if (offered == Offered::favourites) return favourites[offer - 1];
        const Place step{(offer + 1) % 3 - 1, (offer / 3 + 1) % 3 - 1};
        if (offered == Offered::nudges)
            return {own.shift + Place{step.x * Move::unit, step.y * Move::unit}, own.stretch};
        for (int away = 3; away > 0; --away) {
            const int other = floor.number_of(floor.patches[number] + Place{step.x * away, step.y * away});
            if (other >= 0 && !(matches[other].move == own)) return matches[other].move;
        }
        return own;
    }

    WARPSHOP_HD void operator()(int index) const {
        const Floor& floor = judge.floor;
        const int number = index / count;
        const Place origin = floor.origin_of(floor.patches[number]);
        const Move move = move_for(number, index % count);
        offers[index] = {move, no_match};
        if (index % count != 0 && (move == matches[number].move || !floor.can_lend(origin, move))) return;
        int where_kept = 0;
        for (int y = origin.y; y < origin.y + patch_side; ++y) {
            for (int x = origin.x; x < origin.x + patch_side; ++x) {
                if (floor.hole.at(x, y) != 0) continue;
                const Texel texel = floor.borrowed({x, y}, move);
                where_kept += squared_distance(&texel, &floor.texels.at(x, y), 1);
            }
        }
        const int distance = root_of(where_kept);
        offers[index].cost = distance + seam_cost(distance);
        if (judge.lookouts != nullptr) offers[index].cost += std::min(judge(number, move, 1 << 16), 1 << 16) / 16;
    }
};

/// How much two offers differ where their patches overlap: for the next patch across, and then the next one down.
struct MeasureSeams {
    Floor floor;
    const Match* offers;
    int count;
    uint16_t* costs;

    WARPSHOP_HD void operator()(int index) const {
        const int number = index / (2 * count * count);
        const bool is_down = index / (count * count) % 2 == 1;
        const int next = floor.number_of(floor.patches[number] + (is_down ? Place{0, 1} : Place{1, 0}));
        costs[index] = 0;
        if (next < 0) return;
        const Match& own = offers[number * count + index / count % count];
        const Match& other = offers[next * count + index % count];
        if (own.cost == no_match || other.cost == no_match || own.move == other.move) return;
        const Place origin = floor.origin_of(floor.patches[next]);
        const Place gap = own.move(origin) - other.move(origin);
        const int distance = is_down ? floor.distance<patch_side, cell_side>(origin, own.move, other.move)
                                     : floor.distance<cell_side, patch_side>(origin, own.move, other.move);
        // No seam is free, or a clear sky would be cut to shreds.
        costs[index] = static_cast<uint16_t>(seam_cost(distance) + 5 * std::min(gap.length(), 8));
    }
};

/// An offer for each patch, so that the sum of their costs and their seams' is small.
std::vector<Match> cheapest_choice(const Storey& storey, const std::vector<Match>& offers,
                                   const std::vector<uint16_t>& seams, int sweeps);

}  // namespace warpshop::filters::remove
