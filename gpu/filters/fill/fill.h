#pragma once

#include "gpu/core/color_conversion.h"
#include "gpu/filters/common/portable.h"

namespace warpshop::filters::fill {

inline std::array<double, 3> stored_color(const Job& job) {
    return ColorConversion({}, job.step.colors_of(job.input.info))(job.step.get<Color>("color"));
}

struct Paint {
    ImageView output;
    Levels color;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        write_levels(output, x, y, {{color.c[0], color.c[1], color.c[2], color.c[3]}});
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const ImageInfo& info = job.output.info;
    const std::array<double, 3> color = stored_color(job);
    Paint paint{job.output, {{0, 0, 0, info.full_scale()}}};
    for (int c = 0; c < 3; ++c) paint.color.c[c] = static_cast<float>(color[c] * info.full_scale());
    runner.each_lane("fill", info.width, info.height, 10, paint);
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::fill
