#include "gpu/filters/perspective/keystone.h"

#include <numbers>

#include "gpu/core/least_squares.h"

namespace warpshop::filters::perspective {
namespace {

/// Lengths are in halves of the longer side here. With both sliders at their ends, a square's corner is still in front.
constexpr double most_tilt = 0.4;
/// A lens of 28 mm, as buildings are mostly taken with.
constexpr double focal_length = 1.55;

double half_side(const ImageInfo& input) { return std::max(input.width, input.height) / 2.0; }

Affine centred(const ImageInfo& input) {
    return Affine::scale(1 / half_side(input), 1 / half_side(input)) *
           Affine::shift(-input.width / 2.0, -input.height / 2.0);
}

/// What a camera that is turned back would have seen. That also undoes the foreshortening.
Projection turned_back(const Keystone& keystone) {
    const double across = most_tilt * keystone.horizontal;
    const double down = most_tilt * keystone.vertical;
    const double taller = std::hypot(1, focal_length * down);
    const double wider = std::hypot(1, focal_length * across);
    const double shear = keystone.shear / 8;
    return {{wider, shear * taller, 0, shear * wider, taller, 0}, -across, -down, 1};
}

/// The four unknowns are the keystone's values and the turn in radians. The result is how far the guide then leans.
double lean_of(const Guide& guide, const std::array<double, 4>& unknowns, const ImageInfo& input) {
    const Projection map = turned_back({unknowns[0], unknowns[1], unknowns[2]}).after(centred(input));
    const Point from = map(guide.from);
    const Point to = map(guide.to);
    const bool is_upright = std::abs(guide.to.y - guide.from.y) > std::abs(guide.to.x - guide.from.x);
    return std::remainder(
        std::atan2(to.y - from.y, to.x - from.x) - unknowns[3] - (is_upright ? std::numbers::pi / 2 : 0),
        std::numbers::pi);
}

}  // namespace

Keystone Keystone::of(const Step& step) {
    return {step.number("vertical"), step.number("horizontal"), step.number("shear")};
}

Projection Keystone::to_input(const ImageInfo& input) const {
    if (*this == Keystone()) return {};
    const Projection forward = turned_back(*this);
    const auto [x, y] = centred(input)({1.0 * input.width, 1.0 * input.height});
    const std::array corners{forward({-x, -y}), forward({x, -y}), forward({x, y}), forward({-x, y})};
    Point middle;
    for (const Point corner : corners) middle = {middle.x + corner.x / 4, middle.y + corner.y / 4};
    double scale = INFINITY;
    for (size_t side = 0; side < corners.size(); ++side) {
        const Point from = corners.at(side);
        const Point to = corners.at((side + 1) % corners.size());
        const Point inward{from.y - to.y, to.x - from.x};
        const double room = inward.x * (middle.x - from.x) + inward.y * (middle.y - from.y);
        scale = std::min(scale, room / (std::abs(inward.x) * x + std::abs(inward.y) * y));
    }
    const Affine framed = Affine::shift(middle.x, middle.y) * Affine::scale(scale, scale) * centred(input);
    return Projection(centred(input).inverse()).after(forward.inverse()).after(framed);
}

Upright fit_to(std::span<const Guide> guides, const ImageInfo& input) {
    // What the guides leave open is drawn to 0: a shear most, and a turn least.
    constexpr std::array reluctance{3e-3, 3e-3, 1e-2, 1e-4};
    constexpr double nudge = 1e-6;
    std::array<double, 4> unknowns{};
    for (int round = 0; round < 30; ++round) {
        LeastSquares equations(unknowns.size());
        for (const Guide& guide : guides) {
            const double lean = lean_of(guide, unknowns, input);
            std::vector<double> slopes;
            for (size_t index = 0; index < unknowns.size(); ++index) {
                std::array nudged = unknowns;
                nudged.at(index) += nudge;
                slopes.push_back((lean_of(guide, nudged, input) - lean) / nudge);
            }
            equations.add(slopes, -lean);
        }
        for (size_t index = 0; index < unknowns.size(); ++index) {
            std::vector<double> only(unknowns.size());
            only[index] = reluctance.at(index);
            equations.add(only, -reluctance.at(index) * unknowns.at(index));
        }
        const std::vector<double> steps = equations.solve();
        for (size_t index = 0; index < unknowns.size(); ++index)
            unknowns.at(index) = std::clamp(unknowns.at(index) + steps[index] / 2, -1.0, 1.0);
    }
    return {{unknowns[0], unknowns[1], unknowns[2]}, unknowns[3] * 180 / std::numbers::pi};
}

}  // namespace warpshop::filters::perspective
