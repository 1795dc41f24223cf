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

void mix(const Job& job, const Blending& blending) {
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

/// A picture like the job's, in another format.
Image image_for(const Job& job, const ImageInfo& kind) {
    return Image(with_size(kind, job.output.info.width, job.output.info.height));
}

void run_stages(Job job, const ImageView& input, const ImageView& output, const filters::fusion::Stages& stages) {
    job.input = input;
    job.output = output;
    run_on_cpu(job, stages);
}

}  // namespace

// Only a GPU's plan has point steps here. The CPU meets them where the card cannot hold the pass.
void run_on_cpu(const Job& job, const Blending& blending) {
    Job mixing = job;
    std::vector<ImageView> others(job.others.begin(), job.others.end());
    mixing.others = others;
    Image filtered;
    if (!blending.before.empty()) {
        filtered = image_for(job, blending.before.back().output);
        run_stages(job, job.others.back(), filtered.view(), blending.before);
        others.back() = filtered.view();
    }
    if (blending.after.empty()) return mix(mixing, blending);
    const Image mixed = image_for(job, blending.after.front().input);
    mixing.output = mixed.view();
    mix(mixing, blending);
    run_stages(job, mixed.view(), job.output, blending.after);
}

}  // namespace warpshop::masks
