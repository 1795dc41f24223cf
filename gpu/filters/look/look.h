#pragma once

#include "gpu/filters/common/portable.h"
#include "gpu/filters/look/curve.h"

namespace warpshop::filters::look {

/// Null where the step has no curve.
inline const Look* look_of(const Step& step) {
    const std::string& curve = step.text("curve");
    const Capture* capture = step.capture.facts.get();
    if (curve == "none" || (curve == "camera" && capture == nullptr)) return nullptr;
    return curve == "camera" && capture->look ? &*capture->look : &standard_look();
}

struct Render {
    ImageView input;
    ImageView output;
    bool has_curve;
    Curve<float> curve;
    float before[3][3];
    float after[3][3];

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        auto pixel = read_levels(input, x, y);
        if (has_curve) render(pixel.c);
        write_levels(output, x, y, pixel);
    }

    template <class Real>
    WARPSHOP_HD void render(Real* color) const {
        const float full = input.info.full_scale();
        const float gamma = input.info.colors.gamma;
        const auto mixed = [](const float* row, const Real* light) {
            return row[0] * light[0] + row[1] * light[1] + row[2] * light[2];
        };
        Real scene[3];
        Real shown[3];
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) scene[c] = held_within(to_light(color[c] * (1 / full), gamma), -1e6F, 1e6F);
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) shown[c] = curve(mixed(before[c], scene));
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) color[c] = full * to_stored(mixed(after[c], shown), gamma);
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const Look* chosen = look_of(job.step);
    const Look look = chosen != nullptr ? *chosen : Look();
    Render render{job.input, job.output, chosen != nullptr, Curve<float>(look), {}, {}};
    for (size_t index = 0; index < 9; ++index) {
        render.before[index / 3][index % 3] = static_cast<float>(look.before[index / 3][index % 3]);
        render.after[index / 3][index % 3] = static_cast<float>(look.after[index / 3][index % 3]);
    }
    runner.each_lane("look", job.output.info.width, job.output.info.height, 250, render);
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::look
