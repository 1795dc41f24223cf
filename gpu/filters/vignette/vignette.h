#pragma once

#include "gpu/filters/common/portable.h"
#include "gpu/filters/vignette/point.h"

namespace warpshop::filters::vignette {

Falloff falloff_of(const Step& step, const ImageInfo& input);

/// The step alone in its pass.
struct Shade {
    ImageView input;
    ImageView output;
    int left;
    int top;
    Falloff falloff;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        auto pixel = read_levels(input, x, y);
        const auto gain = falloff(place_of(x + left), static_cast<float>(y + top));
        for (int c = 0; c < 3; ++c) pixel.c[c] *= gain;
        write_levels(output, x, y, pixel);
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    runner.each_lane("vignette", job.output.info.width, job.output.info.height, 60,
                     Shade{job.input, job.output, job.left, job.top, falloff_of(job.step, job.whole_input())});
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::vignette
