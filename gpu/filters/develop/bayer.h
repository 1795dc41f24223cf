#pragma once

#include "gpu/filters/develop/planes.h"

// Green follows Pekkucuksen and Altunbasak's gradient-based method (2010): green less the site's own colour is
// estimated along the row and the column, and the four directions count by how steady that difference is. Red and blue
// follow Kiku's minimised-Laplacian residual interpolation (2014): each takes green's detail, times a slope that is
// fitted locally. So gray detail stays gray, and an edge between two colours gets no fringe.
//
// A lane takes a quad, and each of a quad's four sites has a plane of its own:   R G
//                                                                                G B

namespace warpshop::filters::develop::bayer {

/// A value for each site. Places are counted in sites, from the corner of the lane's quad.
struct Quads {
    Plane sites[4];

    template <class Column>
    WARPSHOP_HD RealAt<Column> at(Column x, int y, int right, int down) const {
        return sites[(down & 1) * 2 + (right & 1)].at(x, y, right >> 1, down >> 1);
    }
};

inline Quads quads_in(const Canvas& canvas, int plane) {
    Quads quads{};
    for (size_t site = 0; site < 4; ++site)
        quads.sites[site] = {canvas.plane(plane).data + site * canvas.plane_size() / 4, canvas.pitch / 2};
    return quads;
}

WARPSHOP_HD constexpr int color_of(int right, int down) { return (right & 1) + (down & 1); }

/// Calls `work` with 0 to Count - 1 as constants, so that every offset and weight is one too.
template <int Count, class Work>
WARPSHOP_HD void repeat(const Work& work) {
    if constexpr (Count > 1) repeat<Count - 1>(work);
    work(std::integral_constant<int, Count - 1>());
}

struct Separate {
    Sites sites;
    Plane levels;
    Quads roots;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        Real values[4];
        repeat<4>([&](int site) {
            const auto balanced = [&](int right, int down) {
                right += site % 2;
                down += site / 2;
                const PairOf<Real> pair = read_pair(levels.row(2 * y + down) + (right & ~1), x);
                return ((right & 1) == 0 ? pair.first : pair.second) * sites.factors[color_of(right, down)];
            };
            values[site] =
                sites.root_of<Real>(without_hot_pixel<Real>(balanced), sites.limits[color_of(site, site / 2)]);
        });
        repeat<4>([&](int site) { roots.sites[site].put(x, y, values[site]); });
    }
};

/// Green less the other colour of the row, and of the column, by Hamilton and Adams' estimate.
struct Differ {
    Quads roots;
    Quads across;
    Quads along;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        Real values[8];
        repeat<8>([&](int index) {
            const int site = index % 4;
            const auto at = [&](int steps) {
                return roots.at(x, y, site % 2 + (index < 4 ? steps : 0), site / 2 + (index < 4 ? 0 : steps));
            };
            const Real other = 0.5F * (at(-1) + at(1) - at(0)) - 0.25F * (at(-2) + at(2));
            values[index] = color_of(site, site / 2) == 1 ? -other : other;
        });
        repeat<8>([&](int index) { (index < 4 ? across : along).sites[index % 4].put(x, y, values[index]); });
    }
};

/// How steady each difference is within 5 by 5 sites: around red across and along, then around blue.
struct Weigh {
    Quads differences[2];
    Quads weights;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        repeat<2>([&](int axis) {
            const auto at = [&](int step, int line) {
                return differences[axis].at(x, y, axis == 0 ? step : line, axis == 0 ? line : step);
            };
            Real red = 1e-4F;
            Real blue = 1e-4F;
            repeat<6>([&](int line) {
                const auto change = [&](int step) {
                    return magnitude(at(step + 1, line - 2) - at(step - 1, line - 2));
                };
                const Real shared = change(-1) + change(0) + change(1) + change(2);
                if (line < 5) red += shared + change(-2);
                if (line > 0) blue += shared + change(3);
            });
            weights.sites[axis].put(x, y, quick_quotient(Real(1), red * red * red));
            weights.sites[2 + axis].put(x, y, quick_quotient(Real(1), blue * blue * blue));
        });
    }
};

struct FillGreen {
    Quads roots;
    Quads differences[2];
    Quads weights;
    Quads green;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        repeat<2>([&](int corner) {
            Real sum = 0;
            Real total = 0;
            repeat<4>([&](int way) {
                const int right = way < 2 ? 2 * way - 1 : 0;
                const int down = way < 2 ? 0 : 2 * way - 5;
                const auto at = [&](int steps) {
                    return differences[way / 2].at(x, y, corner + steps * right, corner + steps * down);
                };
                const Real weight = weights.sites[2 * corner + way / 2].at(x, y, right, down);
                sum += weight * (0.42F * at(0) + 0.3F * at(1) + 0.16F * at(2) + 0.08F * at(3) + 0.04F * at(4));
                total += weight;
            });
            green.sites[3 * corner].put(x, y, roots.at(x, y, corner, corner) + quick_quotient(sum, total));
        });
    }
};

/// At red, green's Laplacian times red's, and times its own. Then the same at blue.
struct Correlate {
    Quads roots;
    Quads green;
    Quads products;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const auto laplacian = [&](const Plane& plane) {
            return 4 * plane.at(x, y) -
                   (plane.at(x, y, -1, 0) + plane.at(x, y, 1, 0) + plane.at(x, y, 0, -1) + plane.at(x, y, 0, 1));
        };
        repeat<2>([&](int corner) {
            const Real of_green = laplacian(green.sites[3 * corner]);
            products.sites[2 * corner].put(x, y, of_green * laplacian(roots.sites[3 * corner]));
            products.sites[2 * corner + 1].put(x, y, of_green * of_green);
        });
    }
};

template <class Column>
WARPSHOP_HD RealAt<Column> smoothed(const Plane& plane, Column x, int y, int right, int down) {
    const auto pair = [&](int steps) {
        return plane.at(x, y, -steps * right, -steps * down) + plane.at(x, y, steps * right, steps * down);
    };
    return 0.29F * plane.at(x, y) + 0.24F * pair(1) + 0.115F * pair(2);
}

struct SmoothRows {
    Quads products;
    Quads sums;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        repeat<4>([&](int index) { sums.sites[index].put(x, y, smoothed(products.sites[index], x, y, 1, 0)); });
    }
};

struct FitSlopes {
    Quads sums;
    Quads slopes;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        // Where there is no detail to go by, the slope is 1.
        const auto sum = [&](int index) { return smoothed(sums.sites[index], x, y, 0, 1) + 1e-4F; };
        repeat<2>([&](int corner) {
            slopes.sites[corner].put(x, y, held_within(quick_quotient(sum(2 * corner), sum(2 * corner + 1)), 0, 2));
        });
    }
};

struct FillColors {
    Quads roots;
    Quads green;
    Quads slopes;
    Plane colors[3];

    /// A plane's value on its site, or half a quad from it: `right` and `down` are -1, 0 or 1.
    template <class Column>
    WARPSHOP_HD static RealAt<Column> between(const Plane& plane, Column x, int y, int right, int down, float lobe) {
        const auto mixed = [lobe](const auto& at, int way) {
            if (way == 0) return at(0);
            const auto near = at(0) + at(way);
            return lobe == 0 ? 0.5F * near : (0.5F + lobe) * near - lobe * (at(-way) + at(2 * way));
        };
        return mixed([&](int row) { return mixed([&](int column) { return plane.at(x, y, column, row); }, right); },
                     down);
    }

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        constexpr float lobe = 0.03F;
        Real values[3][4];
        repeat<4>([&](int site) {
            values[1][site] = green.sites[site].at(x, y);
            repeat<2>([&](int corner) {
                const auto at_site = [&](const Plane& plane, float sharpness) {
                    return between(plane, x, y, site % 2 - corner, site / 2 - corner, sharpness);
                };
                const Real detail = values[1][site] - at_site(green.sites[3 * corner], lobe);
                values[2 * corner][site] =
                    at_site(roots.sites[3 * corner], lobe) + at_site(slopes.sites[corner], 0) * detail;
            });
        });
        repeat<6>([&](int index) {
            const Real* pair = values[index / 2] + index % 2 * 2;
            write_pair(colors[index / 2].row(2 * y + index % 2), x, pair[0], pair[1]);
        });
    }
};

/// From the levels in the first plane to red, green and blue in the first three.
template <class Runner>
void demosaic(Runner& runner, const Sites& sites, const Canvas& canvas) {
    const Grid<Runner> grid{runner, canvas.place.width() / 2, canvas.place.height() / 2};
    const Quads across = quads_in(canvas, 0);
    const Quads along = quads_in(canvas, 1);
    const Quads roots = quads_in(canvas, 3);
    const Quads weights = quads_in(canvas, 4);
    Quads green = quads_in(canvas, 5);
    green.sites[1] = roots.sites[1];
    green.sites[2] = roots.sites[2];
    const Quads& products = across;
    const Quads& sums = along;
    const Quads& slopes = weights;

    grid.within(1, 1, "separate", 200, Separate{sites, canvas.plane(0), roots});
    grid.within(2, 2, "differ", 100, Differ{roots, across, along});
    grid.within(4, 4, "weigh", 300, Weigh{{across, along}, weights});
    grid.within(5, 5, "green", 150, FillGreen{roots, {across, along}, weights, green});
    grid.within(6, 6, "correlate", 60, Correlate{roots, green, products});
    grid.within(8, 6, "smooth", 60, SmoothRows{products, sums});
    grid.within(8, 8, "slopes", 60, FitSlopes{sums, slopes});
    grid.within(9, 9, "colours", 250,
                FillColors{roots, green, slopes, {canvas.plane(0), canvas.plane(1), canvas.plane(2)}});
}

}  // namespace warpshop::filters::develop::bayer
