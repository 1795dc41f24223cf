#include "gpu/filters/overlay/layer.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::overlay {

void lay_over_plainly(const Job& job, const Colors& colors, const std::function<std::array<double, 4>(Point)>& layer) {
    const ColorConversion to_picture(job.step.color_space == ColorSpace::managed ? colors : Colors(),
                                     job.step.colors_of(job.input.info));
    const double full = job.input.info.full_scale();
    plain::fill(job, [&](int x, int y) {
        const plain::Color back = plain::read(job.input, x, y);
        const auto [red, green, blue, cover] = layer({x + 0.5, y + 0.5});
        if (cover <= 0) return back;
        Triple top = to_picture({red, green, blue});
        const double below = std::clamp(back[plain::alpha] / full, 0.0, 1.0);
        if (job.step.blend != BlendMode::normal && below > 0) {
            // The modes have their own reference, with the masks.
            const auto in_floats = [](const auto& color, double scale) {
                return masks::RgbOf<float>{static_cast<float>(color[0] / scale), static_cast<float>(color[1] / scale),
                                           static_cast<float>(color[2] / scale)};
            };
            const auto blended = masks::blend_colors(job.step.blend, in_floats(back, full), in_floats(top, 1));
            top = {top[0] + below * (blended.red - top[0]), top[1] + below * (blended.green - top[1]),
                   top[2] + below * (blended.blue - top[2])};
        }
        if (job.output.info.is_gray()) top.fill(0.299 * top[0] + 0.587 * top[1] + 0.114 * top[2]);
        plain::Mix<> mix;
        mix.add({top[0] * full, top[1] * full, top[2] * full, full}, cover);
        if (cover < 1)
            mix.add(below > 0 ? plain::Color{back[0], back[1], back[2], below * full} : plain::Color{}, 1 - cover);
        return mix.mean();
    });
}

// A float places an edge to about a ten-thousandth of a pixel, and a change of primaries stretches that near black.
Tolerance tolerance_of_layers(const Step& /*step*/, const ImageInfo& input) {
    return {.levels = input.depth() == Depth::u16 ? 64 : 1, .of_floats = 1e-3};
}

ImageInfo under_color(const Color& color, const ImageInfo& input) {
    return color[0] == color[1] && color[1] == color[2] ? input : as_rgba(input);
}

}  // namespace warpshop::filters::overlay
