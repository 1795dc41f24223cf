#pragma once

#include <utility>

#include "gpu/filters/common/portable.h"
#include "gpu/masks/outline_field.h"

namespace warpshop::masks {

// An outline's cell is many pixels wide, and may be wrong by a few cells. So near it the colours decide. Around each
// node of a grid, the colours on either side are taken for normally distributed, which gives a rule (quadratic
// discriminant analysis): the logarithm of the odds that a colour belongs to the object. A pixel's belief is that, plus
// a prior which grows with the distance from the outline. The samples are then sorted by their belief, and the rules
// learnt again from nearer by.
//
//   cells -> prior -> samples -> [sums at each node -> summed down -> and across, and solved] three times
//
// The survey's table holds the prior of each cell, and then each node's rule.

inline constexpr int samples_of_a_node = 4;
/// 1, three colours and their six products.
inline constexpr int color_terms = 10;
inline constexpr int sum_floats = 2 * color_terms;
/// After its terms, 1 or -1 if nothing around the node is in doubt, and else 0.
inline constexpr int rule_floats = color_terms + 1;
inline constexpr float most_evidence = 9;
/// No colour can outweigh such a prior.
inline constexpr float firm_prior = most_evidence + 2;

inline constexpr int matte_taps = 2;
/// The edges in a large picture are more pixels wide.
inline int tap_step(int sample_step) { return sample_step > 2 ? 2 : 1; }

/// The samples of a picture, and the nodes, which lie on the corners of pixels.
struct Lattice {
    Lattice(const ImageInfo& picture, int sample_step)
        : width(picture.width),
          height(picture.height),
          step(sample_step),
          columns(divide_up(width, step)),
          rows(divide_up(height, step)),
          node_columns(divide_up(columns, samples_of_a_node) + 1),
          node_rows(divide_up(rows, samples_of_a_node) + 1) {}

    int width;
    int height;
    int step;
    int columns;
    int rows;
    int node_columns;
    int node_rows;

    WARPSHOP_HD int nodes() const { return node_columns * node_rows; }
    WARPSHOP_HD int pixel_column(int sample) const { return clamp_index(sample * step + step / 2, width); }
    WARPSHOP_HD int pixel_row(int sample) const { return clamp_index(sample * step + step / 2, height); }
};

/// Brings a pixel's levels to about what the eye sees, around 0.
struct Perception {
    explicit Perception(const ImageInfo& info)
        : unit(1 / info.full_scale()), is_linear(info.colors.working_gamma() == linear_gamma) {}

    float unit;
    bool is_linear;

    template <class Real>
    WARPSHOP_HD LevelsOf<Real> operator()(LevelsOf<Real> levels) const {
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) {
            const Real value = held_within(levels.c[c] * unit, 0, 4);
            levels.c[c] = (is_linear ? square_root(value) : value) - 0.5F;
        }
        return levels;
    }
};

/// `factor(term)` gives a rule's numbers.
template <class Real, class Factor>
WARPSHOP_HD Real evidence_of(const Real* color, const Factor& factor) {
    const Real odds = factor(0) +
                      color[0] * (factor(1) + color[0] * factor(4) + color[1] * factor(5) + color[2] * factor(6)) +
                      color[1] * (factor(2) + color[1] * factor(7) + color[2] * factor(8)) +
                      color[2] * (factor(3) + color[2] * factor(9));
    return held_within(odds, -most_evidence, most_evidence);
}

/// The cells, smoothed along one axis. The second time it makes the prior of them.
struct SpreadCells {
    const float* from;
    float* to;
    /// Null the first time.
    const float* cells;

    WARPSHOP_HD void operator()(int x, int y) const {
        constexpr int radius = 7;
        float sum = 0;
        // It transposes, so that the same pass serves both axes.
        WARPSHOP_UNROLL
        for (int offset = -radius; offset <= radius; ++offset) {
            sum += static_cast<float>(radius + 1 - (offset < 0 ? -offset : offset)) *
                   from[clamp_index(y + offset, outline_side) * outline_side + x];
        }
        const int index = x * outline_side + y;
        const float mean = sum / ((radius + 1) * (radius + 1));
        if (cells == nullptr) {
            to[index] = mean;
            return;
        }
        // The cell's own value keeps corners and thin parts, which the mean has lost.
        const float own = cells[index];
        const float depth = larger_of(own > 0 ? mean : -mean, 0);
        const float strength = 2.5F * magnitude(own) + 0.8F * depth / larger_of(1 - depth * depth, 0.01F);
        to[index] = with_sign_of(smaller_of(strength, 2 * firm_prior), own > 0 ? 1.F : -1.F);
    }
};

/// Four planes: the colours, and the prior.
struct ReadSamples {
    ImageView input;
    /// It holds just the samples.
    bool is_picked;
    Lattice lattice;
    Perception perception;
    CellField prior;
    float* samples;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        using filters::read_mapped;
        const int row = lattice.pixel_row(y);
        const auto column_of = [this](int sample) { return lattice.pixel_column(sample); };
        LevelsOf<Real> values =
            perception(is_picked ? read_levels(input, x, y) : read_mapped(input, x, column_of, row));
        const int middle = lattice.step / 2;
        values.c[3] = prior.at(smaller_of(place_of(x) * static_cast<float>(lattice.step) + static_cast<float>(middle),
                                          static_cast<float>(lattice.width - 1)),
                               static_cast<float>(row));
        WARPSHOP_UNROLL
        for (int c = 0; c < 4; ++c) write_at(samples + (c * lattice.rows + y) * lattice.columns, x, values.c[c]);
    }
};

/// The terms of a node's samples, summed for the object and for the rest.
struct SumSamples {
    Lattice lattice;
    const float* samples;
    /// Null in the first round.
    const float* rules;
    float* sums;
    /// 1 or -1 if the prior alone decides all of them.
    float* sides;

    WARPSHOP_HD void operator()(int x, int y) const {
        const int node = y * lattice.node_columns + x;
        if (rules != nullptr && sides[node] != 0) return;
        const int plane = lattice.columns * lattice.rows;
        float inside[color_terms] = {};
        float outside[color_terms] = {};
        float least = firm_prior;
        float most = -firm_prior;
        for (int index = 0; index < samples_of_a_node * samples_of_a_node; ++index) {
            const int column = samples_of_a_node * x + index % samples_of_a_node - samples_of_a_node / 2;
            const int row = samples_of_a_node * y + index / samples_of_a_node - samples_of_a_node / 2;
            const float* sample =
                samples + clamp_index(row, lattice.rows) * lattice.columns + clamp_index(column, lattice.columns);
            const float c[] = {sample[0], sample[plane], sample[2 * plane]};
            float belief = sample[3 * plane];
            least = at_most(least, belief);
            most = at_least(most, belief);
            if (rules != nullptr) belief += evidence_of(c, [&](int term) { return rules[node * rule_floats + term]; });
            const float trust = held_within(belief / most_evidence, -1, 1);
            const float in = at_least(trust, 0) * trust;
            const float out = at_most(trust, 0) * trust;
            const float terms[] = {1,           c[0],        c[1],        c[2],        c[0] * c[0],
                                   c[0] * c[1], c[0] * c[2], c[1] * c[1], c[1] * c[2], c[2] * c[2]};
            WARPSHOP_UNROLL
            for (int term = 0; term < color_terms; ++term) {
                inside[term] += in * terms[term];
                outside[term] += out * terms[term];
            }
        }
        WARPSHOP_UNROLL
        for (int term = 0; term < color_terms; ++term) {
            sums[node * sum_floats + term] = inside[term];
            sums[node * sum_floats + color_terms + term] = outside[term];
        }
        sides[node] = least == firm_prior ? 1.F : most == -firm_prior ? -1.F : 0.F;
    }
};

WARPSHOP_HD float nearness(int offset, int radius) {
    return 1 - magnitude(static_cast<float>(offset)) / static_cast<float>(radius + 1);
}

struct SumDown {
    Lattice lattice;
    int radius;
    const float* sums;
    float* columns;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const int pitch = lattice.node_columns * sum_floats;
        Real sum = 0;
        for (int row = clamp_index(y - radius, lattice.node_rows); row <= clamp_index(y + radius, lattice.node_rows);
             ++row)
            sum = multiply_add(read_at(sums + row * pitch, x), nearness(row - y, radius), sum);
        write_at(columns + y * pitch, x, sum);
    }
};

/// A symmetric matrix is its upper triangle, as the terms are.
struct ColorCloud {
    WARPSHOP_HD explicit ColorCloud(const float* sums) {
        const float share = 1 / larger_of(sums[0], 1e-6F);
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) mean[c] = sums[1 + c] * share;
        WARPSHOP_UNROLL
        for (int entry = 0; entry < 6; ++entry)
            spread[entry] = sums[4 + entry] * share - mean[row_of(entry)] * mean[column_of(entry)];
    }

    WARPSHOP_HD static constexpr int row_of(int entry) { return entry < 3 ? 0 : entry < 5 ? 1 : 2; }
    WARPSHOP_HD static constexpr int column_of(int entry) { return entry < 3 ? entry : entry < 5 ? entry - 2 : 2; }

    /// Adds the logarithm of its density, times `factor`. It takes a little of the other's spread, and of the way
    /// there, so that a plain sky also claims the colours that are nearly its own.
    WARPSHOP_HD void add_density(const ColorCloud& other, float factor, float* rule) const {
        constexpr float noise = 4.F / 255;
        float s[6];
        WARPSHOP_UNROLL
        for (int entry = 0; entry < 6; ++entry) {
            const int row = row_of(entry);
            const int column = column_of(entry);
            s[entry] = spread[entry] + 0.15F * (spread[entry] + other.spread[entry]) +
                       0.02F * (mean[row] - other.mean[row]) * (mean[column] - other.mean[column]) +
                       (row == column ? noise * noise : 0);
        }
        const float minors[] = {s[3] * s[5] - s[4] * s[4], s[2] * s[4] - s[1] * s[5], s[1] * s[4] - s[2] * s[3],
                                s[0] * s[5] - s[2] * s[2], s[1] * s[2] - s[0] * s[4], s[0] * s[3] - s[1] * s[1]};
        const float volume = larger_of(s[0] * minors[0] + s[1] * minors[1] + s[2] * minors[2], 1e-12F);
        rule[0] -= factor * logf(volume) / 2;
        WARPSHOP_UNROLL
        for (int entry = 0; entry < 6; ++entry) {
            const int row = row_of(entry);
            const int column = column_of(entry);
            const float curve = factor * minors[entry] / volume * (row == column ? -0.5F : -1);
            rule[4 + entry] += curve;
            rule[1 + row] -= curve * mean[column];
            rule[1 + column] -= curve * mean[row];
            rule[0] += curve * mean[row] * mean[column];
        }
    }

    float mean[3]{};
    float spread[6]{};
};

struct SolveRules {
    Lattice lattice;
    int radius;
    const float* columns;
    const float* sides;
    float* rules;

    WARPSHOP_HD float side_around(int x, int y) const {
        constexpr int margin = 2;
        const float own = sides[y * lattice.node_columns + x];
        for (int row = y - margin; row <= y + margin; ++row) {
            const float* line = sides + clamp_index(row, lattice.node_rows) * lattice.node_columns;
            for (int column = x - margin; column <= x + margin; ++column) {
                if (line[clamp_index(column, lattice.node_columns)] != own) return 0;
            }
        }
        return own;
    }

    WARPSHOP_HD void operator()(int x, int y) const {
        float rule[rule_floats] = {};
        rule[color_terms] = side_around(x, y);
        if (rule[color_terms] == 0) {
            float sums[sum_floats] = {};
            for (int column = clamp_index(x - radius, lattice.node_columns);
                 column <= clamp_index(x + radius, lattice.node_columns); ++column) {
                const float* more = columns + (y * lattice.node_columns + column) * sum_floats;
                WARPSHOP_UNROLL
                for (int term = 0; term < sum_floats; ++term) sums[term] += nearness(column - x, radius) * more[term];
            }
            // A side with few samples says little.
            const float fewer = smaller_of(sums[0], sums[color_terms]);
            const ColorCloud inside(sums);
            const ColorCloud outside(sums + color_terms);
            inside.add_density(outside, fewer / (fewer + 2), rule);
            outside.add_density(inside, -fewer / (fewer + 2), rule);
        }
        WARPSHOP_UNROLL
        for (int term = 0; term < rule_floats; ++term)
            rules[(y * lattice.node_columns + x) * rule_floats + term] = rule[term];
    }
};

/// `input` is the whole picture, or its samples. It uses the scratch slots from 2 on.
template <class Runner>
void survey_colors(Runner& runner, const ImageView& input, bool is_picked, const ColorSurvey& survey, float* table) {
    const Lattice lattice(survey.picture, survey.fitting.sample_step(survey.picture));
    const auto nodes = static_cast<size_t>(lattice.nodes());
    const float* const cells = runner.upload(2, cells_of(survey.fitting));
    auto* const spread = runner.template scratch<float>(3, outline_cells);
    auto* const samples = runner.template scratch<float>(4, size_t{4} * lattice.columns * lattice.rows);
    auto* const sums = runner.template scratch<float>(5, nodes * sum_floats);
    auto* const columns = runner.template scratch<float>(6, nodes * sum_floats);
    auto* const sides = runner.template scratch<float>(7, nodes);
    float* const rules = table + outline_cells;

    runner.each("spread", outline_side, outline_side, 40, SpreadCells{cells, spread, nullptr});
    runner.each("prior", outline_side, outline_side, 60, SpreadCells{spread, table, cells});
    runner.each_lane(
        "samples", lattice.columns, lattice.rows, 100,
        ReadSamples{input, is_picked, lattice, Perception(survey.picture), {table, to_cells(survey.fitting)}, samples});
    const float* learnt = nullptr;
    for (const int radius : {8, 4, 4}) {
        runner.each("sums", lattice.node_columns, lattice.node_rows, 1000,
                    SumSamples{lattice, samples, std::exchange(learnt, rules), sums, sides});
        runner.each_lane("sums down", lattice.node_columns * sum_floats, lattice.node_rows, 50,
                         SumDown{lattice, radius, sums, columns});
        runner.each("rules", lattice.node_columns, lattice.node_rows, 600,
                    SolveRules{lattice, radius, columns, sides, rules});
    }
}

}  // namespace warpshop::masks
