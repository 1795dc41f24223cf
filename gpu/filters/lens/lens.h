#pragma once

#include "gpu/core/pixel_map.h"
#include "gpu/core/tone_curve.h"
#include "gpu/filters/common/bicubic.h"
#include "gpu/filters/lens/correction.h"

namespace warpshop::filters::lens {

template <class K>
struct Correct {
    BicubicInput<K> input;
    ImageView output;
    int left;
    int top;
    /// From the optical centre to that of the first pixel.
    PlaceOf<float> first;
    float per_unit;
    LaneBend bends[3];
    bool moves_pixels;
    bool has_fringes;
    bool changes_light;
    float stops[3];
    float gamma;

    WARPSHOP_HD void operator()(int column, int row) const {
        const int x = column + left;
        const int y = row + top;
        const PlaceOf<float> ray{static_cast<float>(x) + first.x, static_cast<float>(y) + first.y};
        const float distance = sqrtf(ray.x * ray.x + ray.y * ray.y) * per_unit;
        const float stretch = bends[1].stretch_at(distance);
        Levels pixel = moves_pixels ? input.sample(x, y, ray.x * stretch, ray.y * stretch) : input.pixel_at(x, y);
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; c += 2) {
            const float own = bends[c].stretch_at(distance);
            if (has_fringes) pixel.c[c] = input.sample(x, y, ray.x * own, ray.y * own).c[c];
        }
        if (changes_light) brighten(pixel, distance * (1 + stretch));
        write_levels_of<typename K::Sample>(output, column, row, pixel);
    }

    WARPSHOP_HD void brighten(Levels& pixel, float distance) const {
        const float square = distance * distance;
        const float gain = exp2f(square * (stops[0] + square * (stops[1] + square * stops[2])));
        constexpr float full = full_scale<typename K::Sample>;
        for (int c = 0; c < K::Pixel::colors; ++c)
            pixel.c[c] = gamma == linear_gamma ? pixel.c[c] * gain
                                               : full * to_stored(to_light(pixel.c[c] / full, gamma) * gain, gamma);
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const Correction correction = correction_of(job.step, job.whole_input());
    const auto& [red, green, blue] = correction.bends;
    const auto narrow = [](double value) { return static_cast<float>(value); };
    const std::array stops{narrow(correction.stops[0]), narrow(correction.stops[1]), narrow(correction.stops[2])};
    const LaneBend bends[] = {LaneBend(red), LaneBend(green), LaneBend(blue)};
    visit_kind(job.input.info, [&]<class K>(K) {
        runner.each_gathering("lens", job.output.info.width, job.output.info.height, 600,
                              Correct<K>{BicubicInput<K>(job),
                                         job.output,

                                         job.left,
                                         job.top,
                                         {narrow(0.5 - correction.center.x), narrow(0.5 - correction.center.y)},
                                         narrow(1 / correction.unit),
                                         {bends[0], bends[1], bends[2]},
                                         correction.moves_pixels(),
                                         correction.has_fringes(),
                                         correction.changes_light(),
                                         {stops[0], stops[1], stops[2]},
                                         job.input.info.colors.gamma});
    });
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::lens
