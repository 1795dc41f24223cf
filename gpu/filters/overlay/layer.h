#pragma once

#include "gpu/core/color_conversion.h"
#include "gpu/filters/common/portable.h"
#include "gpu/masks/mixing.h"

/// What `overlay`, `text` and `draw` share: each lays a partly clear layer over its input.
namespace warpshop::filters::overlay {

/// Fractions of full scale. The colour is not multiplied by the cover.
struct Ink {
    float red = 0;
    float green = 0;
    float blue = 0;
    float cover = 0;
};

/// `layer(x, y)` gives the ink at a pixel of the whole picture.
template <class Layer>
struct LayOver {
    ImageView input;
    ImageView output;
    /// Of the layer, within the job's part; and of that part, within the whole.
    Rect area;
    int left;
    int top;
    ColorConversion to_picture;
    BlendMode mode;
    Layer layer;

    WARPSHOP_HD void operator()(int column, int row) const {
        const int x = column + area.left;
        const int y = row + area.top;
        Ink ink = layer(x + left, y + top);
        if (ink.cover <= 0) return;
        // Rounding must not let a huge value below show through opaque ink.
        if (ink.cover > 0.999999F) ink.cover = 1;
        to_picture(ink.red, ink.green, ink.blue);
        const float full = input.info.full_scale();
        Levels pixel = read_levels(input, x, y);
        const float below = input.info.has_alpha ? held_within(pixel.c[3] / full, 0, 1) : 1;
        if (mode != BlendMode::normal && below > 0) {
            const auto blended =
                masks::blend_colors<float>(mode, masks::color_times(pixel, 1 / full), {ink.red, ink.green, ink.blue});
            ink = {ink.red + below * (blended.red - ink.red), ink.green + below * (blended.green - ink.green),
                   ink.blue + below * (blended.blue - ink.blue), ink.cover};
        }
        if (output.info.is_gray())
            ink.red = ink.green + 0.299F * (ink.red - ink.green) + 0.114F * (ink.blue - ink.green);
        const float showing = below * (1 - ink.cover);
        const float alpha = ink.cover + showing;
        const float colors[] = {ink.red, ink.green, ink.blue};
        for (int c = 0; c < 3; ++c)
            pixel.c[c] = (colors[c] * full * ink.cover + (showing > 0 ? pixel.c[c] * showing : 0)) / alpha;
        pixel.c[3] = alpha * full;
        write_levels(output, x, y, pixel);
    }
};

template <class Runner>
void copy_under(Runner& runner, const Job& job) {
    runner.each_lane("copy", job.output.info.width, job.output.info.height, 10, CopyLevels{job.input, job.output});
}

/// After copy_under. The layer is clear outside `bounds`, and its ink is in these colours.
template <class Runner, class Layer>
void lay_over(Runner& runner, const Job& job, const Rect& bounds, const Colors& colors, double cost,
              const Layer& layer) {
    const Rect area{std::max(bounds.left - job.left, 0), std::max(bounds.top - job.top, 0),
                    std::min(bounds.right - job.left, job.output.info.width),
                    std::min(bounds.bottom - job.top, job.output.info.height)};
    if (area.is_empty()) return;
    const ColorConversion to_picture(job.step.color_space == ColorSpace::managed ? colors : Colors(),
                                     job.step.colors_of(job.input.info));
    runner.each_gathering(
        "lay_over", area.width(), area.height(), cost,
        LayOver<Layer>{job.input, job.output, area, job.left, job.top, to_picture, job.step.blend, layer});
}

/// The same for the references: `layer` gives red, green, blue and cover at a place.
void lay_over_plainly(const Job& job, const Colors& colors, const std::function<std::array<double, 4>(Point)>& layer);
Tolerance tolerance_of_layers(const Step& step, const ImageInfo& input);
/// A gray picture stays so under gray ink.
ImageInfo under_color(const Color& color, const ImageInfo& input);

}  // namespace warpshop::filters::overlay
