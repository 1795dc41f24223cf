#include <algorithm>

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"
#include "gpu/filters/lut/cube.h"

namespace warpshop::filters::lut {
namespace {

/// Null until a file is chosen.
const Cube* cube_of(const Step& step) { return step.get<Asset>("file").as<Cube>(); }

/// Walks from the entry below the colour, along the axis with the largest fraction first.
plain::Color looked_up(const Table& table, plain::Color color, bool is_lattice) {
    std::array<std::pair<double, int>, 3> fractions;
    std::array<int, 3> at{};
    for (int c = 0; c < 3; ++c) {
        const double way = (color[c] - table.low[c]) / (static_cast<double>(table.high[c]) - table.low[c]);
        const double place = (way > 0 ? std::min(way, 1.0) : 0) * (table.size - 1);
        at[c] = std::min(static_cast<int>(place), table.size - 2);
        fractions[c] = {place - at[c], c};
    }
    std::ranges::sort(fractions, std::greater());
    const auto entry = [&](int c) -> double {
        return table.entries[size_t{3} * (is_lattice ? (at[2] * table.size + at[1]) * table.size + at[0] : at[c]) + c];
    };
    for (int c = 0; c < 3; ++c) color[c] = entry(c);
    for (const auto& [fraction, axis] : fractions) {
        const std::array before{entry(0), entry(1), entry(2)};
        ++at[axis];
        for (int c = 0; c < 3; ++c) color[c] += fraction * (entry(c) - before[c]);
    }
    return color;
}

void run_reference(const Job& job) {
    const Cube* cube = cube_of(job.step);
    const double full = job.input.info.full_scale();
    plain::fill(job, [&](int x, int y) {
        plain::Color color = plain::read(job.input, x, y);
        for (int c = 0; c < 3; ++c) color[c] /= full;
        if (cube != nullptr && cube->curves.size != 0) color = looked_up(cube->curves, color, false);
        if (cube != nullptr && cube->lattice.size != 0) color = looked_up(cube->lattice, color, true);
        for (int c = 0; c < 3; ++c) color[c] *= full;
        return color;
    });
}

PlacedTable placed(const Table& table) {
    PlacedTable result{{table.entries.data(), table.entries.size(), table.serial}, table.size, {}, {}};
    for (size_t c = 0; c < 3; ++c) {
        result.low[c] = table.low[c];
        result.cells_a_unit[c] = static_cast<float>(table.size - 1) / (table.high[c] - table.low[c]);
    }
    return result;
}

PointFormula formula(const Step& step, const ImageInfo& input) {
    const Cube* cube = cube_of(step);
    return {cube == nullptr ? Recolor{} : Recolor{input.full_scale(), placed(cube->curves), placed(cube->lattice)}};
}

ImageInfo output(const Step& step, const ImageInfo& input) { return cube_of(step) != nullptr ? as_rgba(input) : input; }

}  // namespace

Filter declare() {
    static const AssetKind cube_files{"Colour table", "cube", size_t{128} << 20U,
                                      [](std::string_view text) { return std::any(parse_cube(text)); }};
    return {
        .id = "lut",
        .label = "LUT",
        .help = "Gives the picture the look that a colour table holds.",
        .group = Group::color,
        .keywords = "cube look-up table film look grade",
        .parameters = {{.id = "file",
                        .label = "File",
                        .help = "The table. With none, nothing changes.",
                        .type = ParameterType::asset,
                        .default_value = Asset(),
                        .asset = &cube_files}},
        .variants = fusion::variants_of_pixel_formula(run_reference, "lut/point.h"),
        .output = output,
        .wants = [](const Step& step,
                    const ImageInfo& /*input*/) { return cube_of(step) != nullptr ? Wants::srgb : Wants::own_colors; },
        .formula = formula,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::lut
