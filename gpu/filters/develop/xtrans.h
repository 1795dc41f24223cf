#pragma once

#include "gpu/filters/develop/planes.h"

// Green begins as a mean of its neighbours. Red and blue then follow it by their differences from it, taken from the
// sites whose green is most alike. Twice over, those differences give a better green, along the smoothest direction.

namespace warpshop::filters::develop::xtrans {

template <class Real>
WARPSHOP_HD Real by_color(const Real& color, const float* values) {
    return select(color == 1, values[1], select(color == 0, values[0], values[2]));
}

struct Balance {
    Sites sites;
    Rect place;
    Plane levels;
    Plane site_colors;
    Plane balanced;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const Real color = lane_by_lane(
            [&](float column) {
                return static_cast<float>(sites.color_at(static_cast<int>(column) + place.left, y + place.top));
            },
            place_of(x));
        site_colors.put(x, y, color);
        balanced.put(x, y, levels.at(x, y) * by_color(color, sites.factors));
    }
};

struct TakeRoots {
    Sites sites;
    Plane site_colors;
    Plane balanced;
    Plane roots;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const Real own = without_hot_pixel<Real>([&](int right, int down) { return balanced.at(x, y, right, down); });
        roots.put(x, y, sites.root_of(own, by_color(site_colors.at(x, y), sites.limits)));
    }
};

struct GuessGreen {
    Plane site_colors;
    Plane roots;
    Plane green;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        Real sum = 0;
        Real total = 0;
        WARPSHOP_UNROLL
        for (int index = 0; index < 9; ++index) {
            const int right = index % 3 - 1;
            const int down = index / 3 - 1;
            const Real weight = select(site_colors.at(x, y, right, down) == 1, index % 2 == 0 ? 0.3F : 1.F, 0.F);
            sum += weight * roots.at(x, y, right, down);
            total += weight;
        }
        green.put(x, y, select(site_colors.at(x, y) == 1, roots.at(x, y), sum / total));
    }
};

struct FillColors {
    Plane site_colors;
    Plane roots;
    Plane green;
    Plane others[2];

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const Real own_green = green.at(x, y);
        Real sums[2] = {0, 0};
        Real totals[2] = {0, 0};
        WARPSHOP_UNROLL
        for (int index = 0; index < 25; ++index) {
            const int right = index % 5 - 2;
            const int down = index / 5 - 2;
            if (right == 0 && down == 0) continue;
            const Real there = green.at(x, y, right, down);
            const Real weight = quick_quotient(
                Real(1), static_cast<float>(right * right + down * down) * (0.03F + magnitude(there - own_green)));
            const Real difference = roots.at(x, y, right, down) - there;
            for (int other = 0; other < 2; ++other) {
                const Real share = select(site_colors.at(x, y, right, down) == (other == 0 ? 0.F : 2.F), weight, 0.F);
                sums[other] += share * difference;
                totals[other] += share;
            }
        }
        for (int other = 0; other < 2; ++other) {
            others[other].put(x, y,
                              select(site_colors.at(x, y) == (other == 0 ? 0.F : 2.F), roots.at(x, y),
                                     own_green + sums[other] / totals[other]));
        }
    }
};

struct RefineGreen {
    Plane site_colors;
    Plane roots;
    Plane green;
    Plane others[2];
    Plane better;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const Real color = site_colors.at(x, y);
        Real sum = 0;
        Real total = 0;
        WARPSHOP_UNROLL
        for (int way = 0; way < 4; ++way) {
            const auto at = [&](const Plane& plane, int steps) {
                return plane.at(x, y, way < 2 ? steps * (2 * way - 1) : 0, way < 2 ? 0 : steps * (2 * way - 5));
            };
            const auto difference = [&](int steps) {
                return at(green, steps) - select(color == 0, at(others[0], steps), at(others[1], steps));
            };
            const auto change = [&](int steps) { return magnitude(at(green, steps) - at(green, steps + 1)); };
            const Real changes = 0.01F + change(-1) + change(0) + change(1) + change(2);
            const Real weight = quick_quotient(Real(1), changes * changes);
            sum += weight * (0.6F * difference(1) + 0.4F * difference(2));
            total += weight;
        }
        better.put(x, y, roots.at(x, y) + select(color == 1, 0.F, sum / total));
    }
};

/// From the levels in the first plane to red, green and blue in the first three.
template <class Runner>
void demosaic(Runner& runner, const Sites& sites, const Canvas& canvas) {
    const Grid<Runner> grid{runner, canvas.place.width(), canvas.place.height()};
    const Plane red = canvas.plane(0);
    const Plane blue = canvas.plane(2);
    const Plane site_colors = canvas.plane(3);
    const Plane roots = canvas.plane(4);
    Plane green = canvas.plane(1);
    Plane spare = canvas.plane(5);

    grid.within(0, 0, "balance", 60, Balance{sites, canvas.place, canvas.plane(0), site_colors, spare});
    grid.within(2, 2, "roots", 60, TakeRoots{sites, site_colors, spare, roots});
    grid.within(3, 3, "green", 60, GuessGreen{site_colors, roots, green});
    for (const int inset : {5, 10, 15}) {
        if (inset > 5) {
            grid.within(inset - 2, inset - 2, "refine", 150,
                        RefineGreen{site_colors, roots, green, {red, blue}, spare});
            std::swap(green, spare);
        }
        grid.within(inset, inset, "colours", 500, FillColors{site_colors, roots, green, {red, blue}});
    }
}

}  // namespace warpshop::filters::develop::xtrans
