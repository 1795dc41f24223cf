#include "gpu/core/color_conversion.h"
#include "gpu/filters/common/cpu_runner.h"
#include "gpu/masks/blend.h"
#include "gpu/masks/mixing.h"

namespace warpshop::masks {
namespace {

struct Blend {
    ImageView input;
    ImageView output;
    std::span<const ImageView> others;
    std::span<const PlacedShape> shapes;
    Mixer mixer;
    ColorConversion to_srgb;
    float opacity;
    bool weights_only;
    int left;
    int top;

    template <class Column, class Real = RealAt<Column>>
    void operator()(Column x, int y) const {
        const LevelsOf<Real> levels = read_levels(input, x, y);
        Real weight = shapes.empty() ? 1 : shapes.front().start();
        const ImageView* next_plane = others.data();
        for (const PlacedShape& shape : shapes) {
            shape.visit_form([&](auto form) {
                const Real painted = form == Form::brush ? read_at((next_plane++)->row<float>(y), x) : 0;
                RgbOf<Real> color = mixer.fractions_of(levels);
                if (PlacedShape::reads_colors<form.value>) to_srgb(color.red, color.green, color.blue);
                weight = shape.combined(weight, shape.weight<form.value>(x + left, y + top, color, painted));
            });
        }
        write_levels(output, x, y,
                     weights_only ? LevelsOf<Real>{{weight * full_scale<uint8_t>, 0, 0, 0}}
                                  : mixer(levels, any(weight > 0) ? read_levels(others.back(), x, y) : levels,
                                          weight * opacity));
    }
};

}  // namespace

void run_on_cpu(const Job& job, const Blending& blending) {
    const std::vector<PlacedShape> shapes = place_shapes(blending.mask, blending.space);
    const ImageInfo& info = job.output.info;
    filters::CpuRunner(job).each_lane("blend", info.width, info.height, 100 + 60 * static_cast<double>(shapes.size()),
                                      Blend{job.input,
                                            job.output,
                                            job.others,
                                            shapes,
                                            Mixer(blending.mode, job.input.info, info),
                                            {blending.colors, {}},
                                            static_cast<float>(blending.opacity),
                                            blending.weights_only,
                                            job.left,
                                            job.top});
}

}  // namespace warpshop::masks
