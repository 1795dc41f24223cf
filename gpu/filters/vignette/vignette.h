#pragma once

#include "gpu/filters/common/portable.h"

namespace warpshop::filters::vignette {

struct Shade {
    ImageView input;
    ImageView output;
    /// From the picture's centre to that of the first pixel, in half pixels.
    int first_x;
    int first_y;
    /// Half a pixel, where the way from the centre to a corner is 1.
    float half_x;
    float half_y;
    float start;
    float softness;
    float exponent;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        auto pixel = read_levels(input, x, y);
        const auto across = (2 * place_of(x) + static_cast<float>(first_x)) * half_x;
        const float down = static_cast<float>(2 * y + first_y) * half_y;
        const auto gain =
            power_of_two(exponent * smooth_rise(square_root(across * across + down * down), start, softness));
        for (int c = 0; c < 3; ++c) pixel.c[c] *= gain;
        write_levels(output, x, y, pixel);
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const ImageInfo info = job.whole_input();
    const double softness = job.step.number("softness");
    runner.each_lane(
        "vignette", job.output.info.width, job.output.info.height, 60,
        Shade{job.input, job.output, 2 * job.left + 1 - info.width, 2 * job.top + 1 - info.height,
              static_cast<float>(std::sqrt(0.5) / info.width), static_cast<float>(std::sqrt(0.5) / info.height),
              static_cast<float>(job.step.number("size") - softness / 2), static_cast<float>(softness),
              static_cast<float>(2 * job.step.number("amount") * exponent_scale(info))});
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::vignette
