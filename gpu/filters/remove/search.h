#pragma once

#include "gpu/filters/remove/texels.h"

/// PatchMatch, for moves under which the hole's surroundings look like themselves. Those carry a pattern on in step. A
/// round reads only what the last one left, so the order of the threads does not matter.
namespace warpshop::filters::remove {

/// A clear patch on the hole's rim, as a patch inside sees it in one direction.
struct Lookout {
    Place origin;
    /// Nearer ones have more; 0 if the picture ends first.
    int weight;
    Texel mean;
};
inline constexpr int directions = 16;

WARPSHOP_HD uint32_t hashed(uint32_t bits, uint32_t more) {
    bits ^= more * 0x85EBCA6BU;
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 15U) * 0x9E3779B1U + 1;
    return bits ^ bits >> 16U;
}

struct Dice {
    uint32_t state;

    WARPSHOP_HD int below(int count) { return static_cast<int>((state = hashed(state, 1)) % count); }
    WARPSHOP_HD Place step(int reach) {
        const int x = below(2 * reach + 1) - reach;
        return {x, below(2 * reach + 1) - reach};
    }
};

WARPSHOP_HD Texel mean_of(const Floor& floor, Place origin, const Move& move) {
    uint16_t sums[texel_channels] = {};
    Texel texels[patch_side * patch_side];
    floor.borrow<patch_side, patch_side>(origin, move, texels);
    for (const Texel& texel : texels) {
        for (int c = 0; c < texel_channels; ++c) sums[c] += texel.c[c];
    }
    Texel mean;
    for (int c = 0; c < texel_channels; ++c) mean.c[c] = static_cast<uint8_t>(sums[c] / (patch_side * patch_side));
    return mean;
}

struct LookAround {
    Floor floor;
    Lookout* lookouts;

    WARPSHOP_HD void operator()(int direction, int number) const {
        // Sixteenths of a turn, by turning the first four.
        const int part = direction % 4;
        Place heading{part == 0   ? 13
                      : part == 1 ? 12
                      : part == 2 ? 9
                                  : 5,
                      part == 0   ? 0
                      : part == 1 ? 5
                                  : 3 + 3 * part};
        for (int turn = 0; turn < direction / 4; ++turn) heading = {-heading.y, heading.x};
        const Place start = floor.origin_of(floor.patches[number]);
        Lookout found{};
        int last = INT32_MAX;
        for (int steps = 1; steps <= last; steps += 1 + steps / 32) {
            const Place origin = start + Place{heading.x * steps / 6, heading.y * steps / 6};
            if (!(floor.held_inside(origin) == origin)) break;
            if (!floor.can_lend(origin)) continue;
            if (found.weight == 0) {
                found.weight = 1 + 512 / (steps + 8);
                // Every other one looks past what clings to the thing that goes, such as its shadow.
                last = steps + (direction % 2 == 0 ? 0 : 8);
            }
            found.origin = origin;
        }
        found.mean = mean_of(floor, found.origin, {});
        lookouts[number * directions + direction] = found;
    }
};

/// How badly a move suits a patch.
struct Judge {
    Floor floor;
    const Lookout* lookouts;
    uint32_t seed;
    /// How much the rim counts, and how much the borrowed patch itself.
    int rim_share;
    int own_share;

    /// `no_match` unless it is below `to_beat`.
    WARPSHOP_HD int operator()(int number, const Move& move, int to_beat) const {
        const Place origin = floor.origin_of(floor.patches[number]);
        int cost = own_share * strangeness(lookouts + number * directions, origin, move);
        if (cost < to_beat) cost += rim_cost(lookouts + number * directions, origin, move, to_beat - cost);
        return cost < to_beat ? cost : no_match;
    }

    /// How unlike the rim the borrowed patch is, so that no door is borrowed with its wall.
    WARPSHOP_HD int strangeness(const Lookout* rim, Place origin, const Move& move) const {
        const Texel mean = mean_of(floor, origin, move);
        int least = texel_channels * 255 * 255;
        int sum = 0;
        int weights = 1;
        for (int direction = 0; direction < directions; ++direction) {
            if (rim[direction].weight == 0) continue;
            const int square = squared_distance(&mean, &rim[direction].mean, 1);
            least = std::min(least, square);
            sum += rim[direction].weight * root_of(square);
            weights += rim[direction].weight;
        }
        return std::min(least / 3, 4000) + 3 * sum / weights;
    }

    /// In 256ths. Near moves are likelier than far ones, and enlarging blurs. The seed favours some places at random.
    WARPSHOP_HD int handicap(Place origin, const Move& move) const {
        const Place shift = move(origin) - origin;
        const int stretching = 16 + (move.stretch.length() - std::min(move.stretch.x + move.stretch.y, 0)) / 4;
        return 256 + luck_of(shift) + shift.length() / 4 + (move.stretches() ? stretching : 0);
    }

    /// It changes smoothly, so that it never outweighs a pixel of misalignment.
    WARPSHOP_HD int luck_of(Place shift) const {
        int sum = 0;
        for (int corner = 0; corner < 4; ++corner) {
            const Place post{(shift.x >> 5) + corner % 2, (shift.y >> 5) + corner / 2};
            const int nearness = (32 - std::abs(shift.x - 32 * post.x)) * (32 - std::abs(shift.y - 32 * post.y));
            sum += nearness * static_cast<int>(hashed(hashed(seed, post.x), post.y) % 64);
        }
        return sum / (32 * 32);
    }

    WARPSHOP_HD int rim_cost(const Lookout* rim, Place origin, const Move& move, int to_beat) const {
        int all = 0;
        int seen = 0;
        uint32_t usable = 0;
        for (int direction = 0; direction < directions; ++direction) {
            all += rim[direction].weight;
            if (rim[direction].weight == 0 || !floor.can_lend(rim[direction].origin, move)) continue;
            seen += rim[direction].weight;
            usable |= 1U << direction;
        }
        if (seen * 4 <= all) return 1 << 15;
        // What cannot be compared is taken to be somewhat worse than the rest.
        const int64_t factor = int64_t{rim_share} * handicap(origin, move) * (all + (all - seen) / 4);
        const int64_t divisor = int64_t{256} * all * seen;
        int64_t sum = 0;
        for (int direction = 0; direction < directions; ++direction) {
            if ((usable >> direction & 1U) == 0) continue;
            sum += rim[direction].weight * floor.distance<patch_side, patch_side>(rim[direction].origin, {}, move);
            if (sum * factor >= to_beat * divisor) return to_beat;
        }
        return static_cast<int>(sum * factor / divisor);
    }
};

struct Begin {
    Floor floor;
    Match* matches;

    WARPSHOP_HD void operator()(int number) const {
        matches[number] = {Move::of({}, floor.refuge - floor.origin_of(floor.patches[number])), 1 << 24};
    }
};

/// A patch tries its neighbours' moves, moves near its own, and moves of any length.
struct Try {
    Judge judge;
    const Match* matches;
    Match* trials;
    int trial_count;
    uint32_t seed;
    /// The longest move is 2 to this power.
    int octaves;
    bool stretches;

    WARPSHOP_HD void operator()(int index) const {
        const Floor& floor = judge.floor;
        const int number = index / trial_count;
        const int trial = index % trial_count;
        const Place origin = floor.origin_of(floor.patches[number]);
        const Match own = matches[number];
        Dice dice{hashed(seed, index)};
        Move move = own.move;
        if (trial % 3 == 0) {
            const int other = floor.number_of(floor.patches[number] + dice.step(1 << dice.below(4)));
            if (other >= 0) move = matches[other].move;
        } else if (trial % 3 == 1 && move.stretches() == stretches) {
            const Place shift = move(origin) - origin + dice.step(1 << dice.below(stretches ? 3 : 5));
            const Place change = stretches && dice.below(2) == 0 ? dice.step(2) : Place{};
            move = Move::of(origin, shift, held(move.stretch + change + change));
        } else {
            const Place shift = dice.step(1 << (octaves - dice.below(std::min(octaves, 4))));
            move = Move::of(origin, shift, stretches ? perspective(dice) : Place{});
        }
        // A slight stretch would win only by meeting a pattern between two pixels, as a plain shift does at full size.
        const bool is_slight = move.stretches() && move.stretch.length() < 10;
        const bool is_new = !is_slight && !(move == own.move) && floor.can_lend(origin, move);
        trials[index] = {move, is_new ? judge(number, move, own.cost) : no_match};
    }

    /// A patch borrows from at most 13 pixels each way, which `can_lend` counts on.
    WARPSHOP_HD static Place held(Place stretch) {
        return {std::clamp(stretch.x, -48, 48), std::clamp(stretch.y, -48, 48)};
    }

    /// Along a wall or a floor, things shrink twice as fast as they do across it.
    WARPSHOP_HD static Place perspective(Dice& dice) {
        const int change = 2 * dice.step(12).x;
        const int kind = dice.below(3);
        return {kind == 0 ? change : 2 * change, kind == 1 ? change : 2 * change};
    }
};

struct Choose {
    Match* matches;
    const Match* trials;
    int trial_count;

    WARPSHOP_HD void operator()(int number) const {
        Match best = matches[number];
        for (int trial = number * trial_count; trial < (number + 1) * trial_count; ++trial) {
            if (trials[trial].cost < best.cost) best = trials[trial];
        }
        matches[number] = best;
    }
};

}  // namespace warpshop::filters::remove
