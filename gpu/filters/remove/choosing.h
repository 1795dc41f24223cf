#pragma once

#include <array>
#include <bit>

#include "gpu/filters/remove/fades.h"
#include "gpu/filters/remove/pieces.h"
#include "gpu/filters/remove/workspace.h"

namespace warpshop::filters::remove {

/// A compact hole has some hundreds of patches at its smallest size. A speck has few, and a long wire or a snowfall far
/// more, and they need less thought for each.
struct Effort {
    /// Searches, of which only the last takes no move that stretches.
    int hunts;
    int rounds;
    int trials;
    /// From each of the others. The last gives twice as many.
    size_t favourites;
    bool settles;

    static Effort of(int patches) {
        if (patches <= 48) return {2, 12, 30, 12, true};
        if (patches <= 800) return {5, 14, 39, 12, true};
        if (patches <= 2500) return {3, 12, 30, 10, true};
        if (patches <= 12'000) return {1, 12, 21, 8, true};
        return {1, 8, 9, 3, patches <= 60'000};
    }
};

/// Chooses what each patch of an island borrows.
template <class Runner>
class Choosing {
public:
    Choosing(Workspace<Runner>& space, const std::vector<Storey>& storeys, const std::vector<Floor>& floors)
        : space_(space), storeys_(storeys), floors_(floors) {}

    Field field(uint32_t seed) {
        // Beyond this, a seam would only move by a few pixels of a picture that has millions.
        constexpr int most_patches = 10'000;
        Field field = lay_out(static_cast<int>(floors_.size()) - 1, seed);
        while (field.level > 0 && floors_[field.level - 1].patch_count <= most_patches) field = refine(field);
        return field;
    }

private:
    Field lay_out(int level, uint32_t seed) {
        const Floor& floor = floors_[level];
        const int count = floor.patch_count;
        const Effort effort = Effort::of(count);
        const Lookout* const lookouts = look_around(floor);

        const Judge searching{floor, lookouts, hashed(seed, 0), 13, 3};
        const int octaves =
            static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(floor.hole.width, floor.hole.height)))) - 1;
        auto* const found = space_.template allocate<Match>(count);
        auto* const trials = space_.template allocate<Match>(static_cast<size_t>(count) * effort.trials);
        std::vector<Move> favourites;
        // Moves that stretch are hard to hit, and in one search with the others would lose before they are polished.
        for (int hunt = effort.hunts - 1; hunt >= 0; --hunt) {
            space_.each("begin", count, 10, Begin{floor, found});
            for (int round = 0; round < effort.rounds; ++round) {
                const uint32_t dice = hashed(searching.seed, hunt * effort.rounds + round);
                space_.each("try", count * effort.trials, 5000,
                            Try{searching, found, trials, effort.trials, dice, octaves, hunt > 0});
                space_.each("choose", count, 10 * effort.trials, Choose{found, trials, effort.trials});
            }
            add_favourites(favourites, space_.runner.download(found, count), storeys_[level],
                           effort.favourites * (hunt > 0 ? 1 : 2));
        }

        const Match* matches = found;
        if (effort.settles) {
            const Judge settling{floor, lookouts, searching.seed, 2, 5};
            for (const Offered offered : {Offered::favourites, Offered::neighbours})
                matches = settle(level, settling, matches, offered, favourites);
        }
        return {floor, level, matches, even_out(floor, matches, space_.upload(std::vector<Tint>(count)), 60)};
    }

    const Lookout* look_around(const Floor& floor) {
        auto* const lookouts = space_.template allocate<Lookout>(static_cast<size_t>(floor.patch_count) * directions);
        space_.runner.each("look_around", directions, floor.patch_count, 2000, LookAround{floor, lookouts});
        return lookouts;
    }

    Field refine(const Field& coarse) {
        const int level = coarse.level - 1;
        const Floor& floor = floors_[level];
        auto* const inherited = space_.template allocate<Match>(floor.patch_count);
        auto* const tints = space_.template allocate<Tint>(floor.patch_count);
        space_.each("inherit", floor.patch_count, 50,
                    Inherit{coarse.floor, coarse.matches, coarse.tints, floor, inherited, tints});
        // Only the rim can tell which way to nudge a piece that meets its neighbours in plain places.
        const Judge by_rim{floor, look_around(floor), 0, 2, 0};
        const Match* matches = inherited;
        for (int round = 0; round < 2; ++round) matches = settle(level, by_rim, matches, Offered::nudges, {});
        matches = settle(level, {floor, nullptr, 0, 0, 0}, matches, Offered::neighbours, {});
        return {floor, level, matches, even_out(floor, matches, tints, 24)};
    }

    const Match* settle(int level, const Judge& judge, const Match* matches, Offered offered,
                        const std::vector<Move>& favourites) {
        const bool is_wide = offered == Offered::favourites;
        const int count = is_wide ? static_cast<int>(favourites.size()) + 1 : local_offers;
        const int offer_count = judge.floor.patch_count * count;
        const int seam_count = offer_count * count * 2;
        const size_t first_slot = space_.next_slot;
        auto* const offers = space_.template allocate<Match>(offer_count);
        auto* const seams = space_.template allocate<uint16_t>(seam_count);
        space_.each("offer", offer_count, judge.lookouts == nullptr ? 500 : 5000,
                    Offer{judge, matches, offered, space_.upload(favourites), count, offers});
        space_.each("measure_seams", seam_count, 150, MeasureSeams{judge.floor, offers, count, seams});
        const std::vector<Match> chosen = cheapest_choice(storeys_[level], space_.runner.download(offers, offer_count),
                                                          space_.runner.download(seams, seam_count), is_wide ? 16 : 6);
        space_.next_slot = first_slot;
        return space_.upload(chosen);
    }

    const Tint* even_out(const Floor& floor, const Match* matches, const Tint* tints, int rounds) {
        const int count = floor.patch_count;
        auto* const ties = space_.template allocate<Tie>(static_cast<size_t>(count) * ties_a_patch);
        space_.each("measure_ties", count * ties_a_patch, 1000, MeasureTies{floor, matches, ties});
        const std::array spares{space_.template allocate<Tint>(count), space_.template allocate<Tint>(count)};
        for (int round = 0; round < rounds; ++round) {
            space_.each("relax", count, 100, Relax{ties, tints, spares[round % 2]});
            tints = spares[round % 2];
        }
        return tints;
    }

    Workspace<Runner>& space_;
    const std::vector<Storey>& storeys_;
    const std::vector<Floor>& floors_;
};

}  // namespace warpshop::filters::remove
