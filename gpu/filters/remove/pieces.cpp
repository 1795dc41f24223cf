#include "gpu/filters/remove/pieces.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "gpu/cpu/lanes.h"

namespace warpshop::filters::remove {
namespace {

/// Sequential tree-reweighted message passing (Kolmogorov, 2006), on the grid of patches.
class Messages {
public:
    Messages(const Storey& storey, const std::vector<Match>& offers, const std::vector<uint16_t>& seams)
        : offers_(offers), seams_(seams), count_(offers.size() / storey.patches.size()), heard_(offers.size() * sides) {
        const Plane<const int> numbers{storey.numbers.data(), storey.patch_counts.x, storey.patch_counts.y};
        for (const Place patch : storey.patches) {
            const auto at = [&](Place place) {
                return numbers.contains(place.x, place.y) ? numbers.at(place.x, place.y) : -1;
            };
            neighbours_.push_back(
                {at(patch + Place{1, 0}), at(patch + Place{0, 1}), at(patch - Place{1, 0}), at(patch - Place{0, 1})});
        }
    }

    void sweep_there_and_back() {
        for (size_t number = 0; number < neighbours_.size(); ++number) tell(number, 0);
        for (size_t number = neighbours_.size(); number-- > 0;) tell(number, 2);
    }

    std::vector<Match> choice() {
        std::vector<Match> matches(neighbours_.size());
        for (size_t number = 0; number < neighbours_.size(); ++number) {
            const std::vector<int>& beliefs = beliefs_of(number);
            const size_t best = std::ranges::min_element(beliefs) - beliefs.begin();
            matches[number] = offers_[number * count_ + best];
            for (int side = 0; side < 2; ++side) {
                if (const int next = neighbours_[number][side]; next >= 0)
                    std::copy_n(seam(number, side) + best * count_, count_, heard(next, side + 2));
            }
        }
        return matches;
    }

private:
    /// Right, below, left and above.
    static constexpr int sides = 4;

    int* heard(size_t number, int side) { return &heard_[(number * sides + side) * count_]; }
    const uint16_t* seam(size_t number, int side) const { return &seams_[(number * 2 + side) * count_ * count_]; }

    const std::vector<int>& beliefs_of(size_t number) {
        std::vector<int>& beliefs = beliefs_;
        for (size_t offer = 0; offer < count_; ++offer) {
            beliefs[offer] = std::min(offers_[number * count_ + offer].cost, 1 << 24);
            for (int side = 0; side < sides; ++side) beliefs[offer] += heard(number, side)[offer];
        }
        return beliefs;
    }

    void tell(size_t number, int first_side) {
        const std::vector<int>& beliefs = beliefs_of(number);
        const int count = static_cast<int>(count_);
        int* const own = own_.data();
        for (int side = first_side; side < first_side + 2; ++side) {
            const int next = neighbours_[number][side];
            if (next < 0) continue;
            // A patch lies on two chains, its row and its column.
            for (int offer = 0; offer < count; ++offer) own[offer] = beliefs[offer] / 2 - heard(number, side)[offer];
            int* const message = heard(next, side ^ 2);
            std::fill_n(message, count, INT32_MAX);
            const uint16_t* costs = side < 2 ? seam(number, side) : seam(next, side - 2);
            for (int row = 0; row < count; ++row, costs += count) {
                if (side < 2) {
                    const int base = own[row];
                    for (int offer = 0; offer < count; ++offer)
                        message[offer] = std::min(message[offer], base + costs[offer]);
                } else {
                    int least = INT32_MAX;
                    for (int offer = 0; offer < count; ++offer) least = std::min(least, own[offer] + costs[offer]);
                    message[row] = least;
                }
            }
            const int least = *std::min_element(message, message + count);
            for (int offer = 0; offer < count; ++offer) message[offer] -= least;
        }
    }

    const std::vector<Match>& offers_;
    const std::vector<uint16_t>& seams_;
    size_t count_;
    std::vector<int> heard_;
    std::vector<std::array<int, sides>> neighbours_;
    /// Kept from patch to patch.
    std::vector<int> beliefs_ = std::vector<int>(count_);
    std::vector<int> own_ = beliefs_;
};

}  // namespace

void add_favourites(std::vector<Move>& moves, const std::vector<Match>& matches, const Storey& storey, size_t most) {
    std::map<std::tuple<int, int, int, int>, std::vector<size_t>> voters;
    for (size_t number = 0; number < matches.size(); ++number) {
        const Move& move = matches[number].move;
        voters[{move.stretch.x, move.stretch.y, move.shift.x, move.shift.y}].push_back(number);
    }
    std::vector<std::vector<size_t>> parties;
    for (auto& party : voters) parties.push_back(std::move(party.second));
    std::ranges::stable_sort(parties, std::greater(), &std::vector<size_t>::size);

    most += moves.size();
    for (size_t index = 0; index < parties.size() && moves.size() < most; ++index) {
        const size_t number = parties[index][parties[index].size() / 2];
        const Move& move = matches[number].move;
        const Place pixel{storey.patches[number].x * cell_side, storey.patches[number].y * cell_side};
        const auto is_alike = [&](const Move& other) {
            return (move(pixel) - other(pixel)).length() + (move.stretch - other.stretch).length() / 4 <= 1;
        };
        if (std::ranges::none_of(moves, is_alike)) moves.push_back(move);
    }
}

std::vector<Match> cheapest_choice(const Storey& storey, const std::vector<Match>& offers,
                                   const std::vector<uint16_t>& seams, int sweeps) {
    Messages messages(storey, offers, seams);
    // For the compiler to use the widest vectors.
    cpu::with_lanes([&]<class>() {
        for (int sweep = 0; sweep < sweeps; ++sweep) messages.sweep_there_and_back();
    });
    return messages.choice();
}

}  // namespace warpshop::filters::remove
