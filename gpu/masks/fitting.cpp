#include "gpu/masks/fitting.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/masks/color_survey.h"

namespace warpshop::masks {
namespace {

const Outline& outline_of(const Fitting& fitting) {
    const std::optional<Outline>& outline = fitting.selection.content->outline;
    if (!outline) {
        throw UsageError(
            "an object in a mask has no outline yet; warpshop and warpshop-cli find it with the model for selecting");
    }
    return *outline;
}

}  // namespace

int Fitting::sample_step(const ImageInfo& picture) const {
    constexpr double samples_across = outline_side * samples_of_a_node;
    const double longer = std::max(picture.width, picture.height);
    // Four samples to a cell, also where the picture is a small part of the source.
    const double source_pixels = std::clamp(1 / space.typical().magnification(), longer, samples_across * longer);
    const int step = static_cast<int>(std::ceil(source_pixels / samples_across - 1e-6));
    // So that a vector seldom lies between two nodes' squares.
    return step > 2 ? round_up(step, 2) : step;
}

int Fitting::reach(const ImageInfo& picture) const {
    return solid ? 0 : 1 + matte_taps * tap_step(sample_step(picture));
}

filters::Picking Fitting::samples(const ImageInfo& picture) const {
    const Lattice lattice(picture, sample_step(picture));
    filters::Picking picking;
    for (int x = 0; x < lattice.columns; ++x) picking.columns.push_back(lattice.pixel_column(x));
    for (int y = 0; y < lattice.rows; ++y) picking.rows.push_back(lattice.pixel_row(y));
    return picking;
}

ImageInfo Fitting::table(const ImageInfo& picture) const {
    return {outline_cells + Lattice(picture, sample_step(picture)).nodes() * rule_floats, 1, PixelFormat::gray32f};
}

std::vector<float> cells_of(const Fitting& fitting) {
    std::vector<float> cells(outline_cells);
    std::ranges::transform(outline_of(fitting).cells, cells.begin(),
                           [](int8_t cell) { return static_cast<float>(cell) / Outline::sure; });
    return cells;
}

PixelMap to_cells(const Fitting& fitting) {
    const Point extent = fitting.space.extent;
    return PixelMap(Affine::shift(-0.5, -0.5) * Affine::scale(outline_side, outline_side) * outline_of(fitting).frame *
                    Affine::scale(1 / extent.x, 1 / extent.y) * fitting.space.from_picture);
}

}  // namespace warpshop::masks
