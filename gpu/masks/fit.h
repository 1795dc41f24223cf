#pragma once

#include "gpu/masks/color_survey.h"
#include "gpu/masks/weights.h"

namespace warpshop::masks {

// An object's weights at full size. Each pass skips the squares of nodes in which nothing is in doubt.
//
//   the survey's rules -> each pixel's label -> smoothed -> on an edge, the object's share of the pixel's light

/// The survey's table, over a part of the picture.
struct RuleGrid {
    const float* rules;
    int node_columns;
    /// From a node to the next, in pixels.
    int span;
    int left;
    int top;

    /// Where the rule of the node above and left of each pixel begins.
    template <class Real>
    struct Square {
        Real index;
        Real across;
        float down;
    };

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD Square<Real> square_at(Column x, int y) const {
        const float share = 1 / static_cast<float>(span);
        const Real across = (place_of(x + left) + 0.5F) * share;
        const Real column = whole_part(across);
        const int row = (y + top) / span;
        return {(column + static_cast<float>(row * node_columns)) * rule_floats, across - column,
                (static_cast<float>(y + top - row * span) + 0.5F) * share};
    }

    template <class Real>
    WARPSHOP_HD Real read(const Real& index, int offset) const {
        const float first = first_lane(index);
        return first == last_lane(index) ? Real(look_up(rules + offset, first)) : look_up(rules + offset, index);
    }

    /// 1 or -1 where the outline alone decides, and else 0.
    template <class Column>
    WARPSHOP_HD RealAt<Column> side_at(Column x, int y) const {
        return read(square_at(x, y).index, color_terms);
    }

    template <class Column, class Real>
    WARPSHOP_HD Real evidence(Column x, int y, const Real* color) const {
        const Square<Real> square = square_at(x, y);
        return evidence_of(color, [&](int term) {
            const auto down_from = [&](int offset) {
                const Real upper = read(square.index, offset);
                return upper + square.down * (read(square.index, offset + node_columns * rule_floats) - upper);
            };
            const Real on_the_left = down_from(term);
            return on_the_left + square.across * (down_from(term + rule_floats) - on_the_left);
        });
    }
};

/// A pixel nearby, or the nearest one in the picture.
template <class Column>
WARPSHOP_HD auto read_beside(const ImageView& image, Column x, int y, int right, int down) {
    using filters::read_mapped;
    const int width = image.info.width;
    const int row = clamp_index(y + down, image.info.height);
    if (first_column(x) + right >= 0 && last_column(x) + right < width) return read_levels(image, x + right, row);
    return read_mapped(
        image, x, [&](int column) { return clamp_index(column + right, width); }, row);
}

struct LabelPixel {
    ImageView input;
    ImageView labels;
    RuleGrid grid;
    CellField prior;
    Perception perception;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const Real side = grid.side_at(x, y);
        Real label = larger_of(side, 0);
        if (any(side == 0)) {
            Real belief = prior.at(place_of(x + grid.left), static_cast<float>(y + grid.top));
            if (any(magnitude(belief) < firm_prior))
                belief += grid.evidence(x, y, perception(read_levels(input, x, y)).c);
            label = select(side == 0, saturated<Real>(belief / 4 + 0.5F), label);
        }
        write_at(labels.row<float>(y), x, label);
    }
};

struct SmoothLabels {
    ImageView labels;
    ImageView smooth;
    RuleGrid grid;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const Real side = grid.side_at(x, y);
        Real sum = 0;
        if (any(side == 0)) {
            WARPSHOP_UNROLL
            for (int tap = 0; tap < 9; ++tap) sum += read_beside(labels, x, y, tap % 3 - 1, tap / 3 - 1).c[0];
        }
        write_at(smooth.row<float>(y), x, select(side == 0, sum / 9, larger_of(side, 0)));
    }
};

/// A pixel on an edge is a mixture of the colours just inside and just outside.
struct MatteEdge {
    ImageView input;
    ImageView smooth;
    ImageView output;
    RuleGrid grid;
    Perception perception;
    int step;

    template <class Real>
    struct Side {
        Real weight = 1e-12F;
        Real color[3] = {0, 0, 0};

        WARPSHOP_HD void add(Real label, const LevelsOf<Real>& levels) {
            // Pixels that are clear of the edge count far more.
            label = larger_of(label, 0.02F);
            label *= label;
            label *= label;
            label *= label;
            weight += label;
            WARPSHOP_UNROLL
            for (int c = 0; c < 3; ++c) color[c] = multiply_add(label, levels.c[c], color[c]);
        }
        WARPSHOP_HD RgbOf<Real> mean() const { return {color[0] / weight, color[1] / weight, color[2] / weight}; }
    };

    template <class Column, class Visit>
    WARPSHOP_HD void for_each_tap(Column x, int y, const Visit& visit) const {
        for (int down = -matte_taps * step; down <= matte_taps * step; down += step) {
            for (int right = -matte_taps * step; right <= matte_taps * step; right += step)
                visit(read_beside(smooth, x, y, right, down).c[0], right, down);
        }
    }

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const Real side = grid.side_at(x, y);
        if (!any(side == 0)) return;
        const Real label = read_at(smooth.row<float>(y), x);
        Real least = label;
        Real most = label;
        for_each_tap(x, y, [&](const Real& other, int /*right*/, int /*down*/) {
            least = smaller_of(least, other);
            most = larger_of(most, other);
        });
        const Real is_edge = select(side == 0, smooth_rise(most - least, 0.3F, 0.3F), 0);
        write_at(output.row<float>(y), x, any(is_edge > 0) ? label + is_edge * (share(x, y, label) - label) : label);
    }

    template <class Column, class Real>
    WARPSHOP_HD Real share(Column x, int y, const Real& label) const {
        Side<Real> inside;
        Side<Real> outside;
        for_each_tap(x, y, [&](const Real& other, int right, int down) {
            const LevelsOf<Real> levels = perception(read_beside(input, x, y, right, down));
            inside.add(other, levels);
            outside.add(1 - other, levels);
        });
        const LevelsOf<Real> own = perception(read_levels(input, x, y));
        const RgbOf<Real> in = inside.mean();
        const RgbOf<Real> out = outside.mean();
        const RgbOf<Real> apart{in.red - out.red, in.green - out.green, in.blue - out.blue};
        // Where the two are alike, the label stands.
        constexpr float alike = 0.04F * 0.04F;
        const Real part =
            saturated<Real>(((own.c[0] - out.red) * apart.red + (own.c[1] - out.green) * apart.green +
                             (own.c[2] - out.blue) * apart.blue + alike * label) /
                            (apart.red * apart.red + apart.green * apart.green + apart.blue * apart.blue + alike));
        // A step scales a pixel's light, most of which the brighter side gave.
        constexpr float black = -0.51F;
        const Real light = part * (in.luma() - black);
        return light / (light + (1 - part) * (out.luma() - black));
    }
};

struct GrowCells {
    const float* cells;
    float* grown;

    WARPSHOP_HD void operator()(int x, int y) const {
        float most = -1;
        for (int down = -solid_margin; down <= solid_margin; ++down) {
            for (int right = -solid_margin; right <= solid_margin; ++right) {
                if (right * right + down * down > solid_margin * (solid_margin + 1)) continue;
                most = at_least(
                    most,
                    cells[clamp_index(y + down, outline_side) * outline_side + clamp_index(x + right, outline_side)]);
            }
        }
        grown[y * outline_side + x] = most;
    }
};

struct CoverPixel {
    ImageView output;
    CellField grown;
    int left;
    int top;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        write_at(output.row<float>(y), x,
                 select(grown.at(place_of(x + left), static_cast<float>(y + top)) > 0, 1.F, 0.F));
    }
};

template <class Runner>
void run_fitting(Runner runner, const Job& job, const Fitting& fitting) {
    const ImageInfo& info = job.output.info;
    const ImageInfo whole = job.whole_input();
    if (fitting.solid) {
        auto* const grown = runner.template scratch<float>(0, outline_cells);
        runner.each("grow", outline_side, outline_side, 100, GrowCells{runner.upload(1, cells_of(fitting)), grown});
        runner.each_lane("cover", info.width, info.height, 60,
                         CoverPixel{job.output, {grown, to_cells(fitting)}, job.left, job.top});
        return;
    }
    float* const table = job.others.empty() ? runner.template scratch<float>(0, fitting.table(whole).pixels())
                                            : job.others.front().row<float>(0);
    if (job.others.empty()) survey_colors(runner, job.input, false, {fitting, whole}, table);

    const Lattice lattice(whole, fitting.sample_step(whole));
    const RuleGrid grid{table + outline_cells, lattice.node_columns, samples_of_a_node * lattice.step, job.left,
                        job.top};
    const ImageView smooth{runner.template scratch<std::byte>(1, info.bytes()), info.row_bytes(), info};
    const Perception perception(whole);
    runner.each_lane("label", info.width, info.height, 200,
                     LabelPixel{job.input, job.output, grid, {table, to_cells(fitting)}, perception});
    runner.each_lane("smooth", info.width, info.height, 100, SmoothLabels{job.output, smooth, grid});
    runner.each_lane("matte", info.width, info.height, 300,
                     MatteEdge{job.input, smooth, job.output, grid, perception, tap_step(lattice.step)});
}

}  // namespace warpshop::masks
