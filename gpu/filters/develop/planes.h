#pragma once

#include "gpu/filters/develop/sensor.h"

/// The working memory of a demosaic, and the passes that every kind of sensor shares.
namespace warpshop::filters::develop {

/// Rows of floats. They have room at their ends, so that the CPU can work in whole vectors.
struct Plane {
    float* data;
    int pitch;

    WARPSHOP_HD float* row(int y) const { return data + static_cast<ptrdiff_t>(y) * pitch; }
    template <class Column>
    WARPSHOP_HD RealAt<Column> at(Column x, int y, int right = 0, int down = 0) const {
        return read_at(row(y + down) + right, x);
    }
    template <class Column>
    WARPSHOP_HD void put(Column x, int y, const RealAt<Column>& value) const {
        write_at(row(y), x, value);
    }
};

/// The sites that a run works on: the wanted ones and a margin. Its sides are even, and a Bayer mosaic begins with red.
struct Canvas {
    static constexpr int planes = 6;

    Rect place;
    int pitch;
    float* memory;

    size_t plane_size() const { return static_cast<size_t>(pitch) * place.height(); }
    Plane plane(int index) const { return {memory + index * plane_size(), pitch}; }
};

/// It has no memory yet.
inline Canvas canvas_for(const Sites& sites, const Rect& wanted) {
    Rect place = wanted.grown(margin);
    for (int corner = 0; corner < 4 && sites.period == 2; ++corner) {
        if (sites.color_at(place.left - corner % 2, place.top - corner / 2) != 0) continue;
        place.left -= corner % 2;
        place.top -= corner / 2;
        break;
    }
    place.right += place.width() % 2;
    place.bottom += place.height() % 2;
    constexpr int two_vectors = 32;
    return {place, (divide_up(place.width(), two_vectors) + 1) * two_vectors, nullptr};
}

template <class Work>
struct Inset {
    Work work;
    int left;
    int top;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        work(x + left, y + top);
    }
};

/// Runs passes over a grid, each without the border that its inputs do not cover.
template <class Runner>
struct Grid {
    Runner& runner;
    int columns;
    int rows;

    template <class Work>
    void within(int left, int top, const char* name, double cost, const Work& work) const {
        runner.each_lane(name, columns - 2 * left, rows - 2 * top, cost, Inset<Work>{work, left, top});
    }
};

/// A job's input, by the places of a canvas.
struct Samples {
    ImageView image;
    Sites sites;
    Rect image_place;
    Rect canvas;

    /// In levels above black.
    template <class Column>
    WARPSHOP_HD LevelsOf<RealAt<Column>> at(Column x, int y) const {
        const auto column = [this](int index) {
            return sites.inside(index + canvas.left, sites.width) - image_place.left;
        };
        const int row = sites.inside(y + canvas.top, sites.height) - image_place.top;
        const bool is_inside = first_column(x) + canvas.left >= 0 && last_column(x) + canvas.left < sites.width;
        auto levels = is_inside ? read_levels(image, x + (canvas.left - image_place.left), row)
                                : read_mapped(image, x, column, row);
        for (int c = 0; c < 3; ++c) levels.c[c] -= sites.black;
        return levels;
    }
};

struct ReadSites {
    Samples picture;
    Plane levels;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        levels.put(x, y, picture.at(x, y).c[0]);
    }
};

/// For a sensor that needs no demosaic.
struct ReadColors {
    Samples picture;
    Plane colors[3];

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const auto levels = picture.at(x, y);
        const Sites& sites = picture.sites;
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c)
            colors[c].put(x, y, sites.root_of<Real>(levels.c[c] * sites.factors[c], sites.limits[c]));
    }
};

/// No lens draws a point so small that it is four times as bright as all the sites around it.
template <class Real, class Balanced>
WARPSHOP_HD Real without_hot_pixel(const Balanced& at) {
    const Real near = larger_of(larger_of(at(-1, 0), at(1, 0)), larger_of(at(0, -1), at(0, 1)));
    const Real far = larger_of(larger_of(at(-2, 0), at(2, 0)), larger_of(at(0, -2), at(0, 2)));
    const Real around = larger_of(larger_of(near, far), 0);
    const Real own = at(0, 0);
    return own + (around - own) * smooth_rise(quick_quotient(own, 4 * around + 0.02F), 1, 0.5F);
}

struct WriteSharpened {
    ImageView picture;
    Plane colors[3];
    /// Of the picture's corner in the planes.
    int left;
    int top;
    float amount;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        // The planes have room for whole vectors.
        const Column place = whole_vector(x) + left;
        const auto green = [&](int right, int down) { return colors[1].at(place, y + top, right, down); };
        const auto line = [&](int down) { return green(-1, down) + 2 * green(0, down) + green(1, down); };
        const Real detail = amount * (green(0, 0) - (line(-1) + 2 * line(0) + line(1)) * (1.F / 16));
        write_levels(
            picture, x, y,
            {{colors[0].at(place, y + top) + detail, green(0, 0) + detail, colors[2].at(place, y + top) + detail, 1}});
    }
};

}  // namespace warpshop::filters::develop
