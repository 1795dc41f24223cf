#pragma once

#include "gpu/core/pixel_map.h"
#include "gpu/core/tone_curve.h"
#include "gpu/filters/common/portable.h"
#include "gpu/filters/lens/correction.h"
#include "gpu/filters/rotate/geometry.h"

namespace warpshop::filters::lens {

/// Each pixel gathers its own 4 by 4, so on the CPU the vector is a pixel's four channels, not a run of pixels.
template <class K>
struct Correct {
    ImageView input;
    ImageView output;
    Rect input_place;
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

    WARPSHOP_HD Levels pixel_at(int x, int y) const {
        const auto pixel = input.row<const typename K::Pixel>(
            clamp_index(y - input_place.top, input.info.height))[clamp_index(x - input_place.left, input.info.width)];
        Levels levels;
        WARPSHOP_UNROLL
        for (int c = 0; c < 4; ++c) levels.c[c] = static_cast<float>(pixel.c[c % K::channels]);
        return levels;
    }

    /// Catmull-Rom, so far from a pixel's centre.
    WARPSHOP_HD Levels sample(int x, int y, float right, float down) const {
        const float column = floorf(right);
        const float row = floorf(down);
        float across[4];
        float along[4];
        rotate::cubic_weights(right - column, across);
        rotate::cubic_weights(down - row, along);
        Levels sum{};
        WARPSHOP_UNROLL
        for (int j = 0; j < 4; ++j) {
            Levels line{};
            WARPSHOP_UNROLL
            for (int i = 0; i < 4; ++i) {
                const Levels tap = pixel_at(x + static_cast<int>(column) + i - 1, y + static_cast<int>(row) + j - 1);
                for (int c = 0; c < 4; ++c)
                    line.c[c] += across[i] * (K::has_alpha && c < 3 ? tap.c[c] * tap.c[3] : tap.c[c]);
            }
            for (int c = 0; c < 4; ++c) sum.c[c] += along[j] * line.c[c];
        }
        const bool is_seen = std::is_same_v<typename K::Sample, float> ? sum.c[3] != 0 : sum.c[3] > 0;
        for (int c = 0; c < 3 && K::has_alpha; ++c) sum.c[c] = is_seen ? sum.c[c] / sum.c[3] : 0;
        return sum;
    }

    WARPSHOP_HD void operator()(int column, int row) const {
        const int x = column + left;
        const int y = row + top;
        const PlaceOf<float> ray{static_cast<float>(x) + first.x, static_cast<float>(y) + first.y};
        const float distance = sqrtf(ray.x * ray.x + ray.y * ray.y) * per_unit;
        const float stretch = bends[1].stretch_at(distance);
        Levels pixel = moves_pixels ? sample(x, y, ray.x * stretch, ray.y * stretch) : pixel_at(x, y);
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; c += 2) {
            const float own = bends[c].stretch_at(distance);
            if (has_fringes) pixel.c[c] = sample(x, y, ray.x * own, ray.y * own).c[c];
        }
        if (changes_light) brighten(pixel, distance * (1 + stretch));
        write_levels_of<typename K::Sample>(output, column, row, pixel);
    }

    WARPSHOP_HD void brighten(Levels& pixel, float distance) const {
        const float square = distance * distance;
        const float gain = exp2f(square * (stops[0] + square * (stops[1] + square * stops[2])));
        const float gamma = input.info.colors.gamma;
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
        runner.each("lens", job.output.info.width, job.output.info.height, 600,
                    Correct<K>{job.input,
                               job.output,
                               job.input_place(),
                               job.left,
                               job.top,
                               {narrow(0.5 - correction.center.x), narrow(0.5 - correction.center.y)},
                               narrow(1 / correction.unit),
                               {bends[0], bends[1], bends[2]},
                               correction.moves_pixels(),
                               correction.has_fringes(),
                               correction.changes_light(),
                               {stops[0], stops[1], stops[2]}});
    });
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::lens
