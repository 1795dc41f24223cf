#include "app/files/codecs/raw_development.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "gpu/core/pixel_difference.h"
#include "gpu/core/tone_curve.h"

namespace warpshop {
namespace {

using LinearRgb = std::array<float, 3>;

constexpr std::array<LinearRgb, 3> srgb_to_rec2020{
    {{0.627404F, 0.329283F, 0.043313F}, {0.069097F, 0.919541F, 0.011362F}, {0.016391F, 0.088013F, 0.895596F}}};
constexpr LinearRgb srgb_luma{0.2126F, 0.7152F, 0.0722F};
/// Along each side, for judging brightness.
constexpr int probes = 100;
/// Below 1, what saturated the sensor would be gray.
constexpr float least_gain = 1;
constexpr float most_gain = 16;

float dot(const LinearRgb& one, const LinearRgb& other) {
    return std::inner_product(one.begin(), one.end(), other.begin(), 0.F);
}

LinearRgb light_at(const SensorPicture& sensor, size_t index) {
    LinearRgb light{};
    for (size_t color = 0; color < light.size(); ++color) {
        const uint16_t* samples = sensor.samples + 4 * index;
        light.at(color) = (sensor.colors == 1 ? static_cast<float>(samples[0])
                                              : std::inner_product(samples, samples + sensor.colors,
                                                                   sensor.to_srgb.at(color).begin(), 0.F)) /
                          sensor.white;
    }
    return light;
}

template <class Read>
std::vector<LinearRgb> probe_colors(const ImageInfo& info, const Read& read) {
    std::vector<LinearRgb> colors;
    const auto place = [](int probe, int size) { return static_cast<int>((probe + 0.5) * size / probes); };
    for (int row = 0; row < probes; ++row) {
        for (int column = 0; column < probes; ++column)
            colors.push_back(read(place(column, info.width), place(row, info.height)));
    }
    return colors;
}

/// The mean luma that a screen would show.
float brightness(const std::vector<LinearRgb>& colors, float gain) {
    float sum = 0;
    for (LinearRgb color : colors) {
        for (float& light : color) light = to_stored(std::clamp(light * gain, 0.F, 1.F), 0);
        sum += dot(color, srgb_luma);
    }
    return sum / static_cast<float>(colors.size());
}

float gain_to_match(const std::vector<LinearRgb>& colors, const Image& preview) {
    const float wanted =
        brightness(probe_colors(preview.info(),
                                [&](int x, int y) {
                                    const Levels levels = read_levels(preview.view(), x, y);
                                    const auto light = [&](int color) {
                                        return to_light(levels.c[color] / preview.info().full_scale(), 0);
                                    };
                                    return LinearRgb{light(0), light(1), light(2)};
                                }),
                   1);
    float low = least_gain;
    float high = most_gain;
    while (high > 1.005F * low) {
        const float middle = std::sqrt(low * high);
        (brightness(colors, middle) < wanted ? low : high) = middle;
    }
    return low;
}

float gain_to_fill(std::vector<LinearRgb> colors) {
    const auto bright = colors.end() - std::ssize(colors) / 100;
    std::ranges::nth_element(colors, bright, {}, [](const LinearRgb& color) { return std::ranges::max(color); });
    return 1 / std::clamp(std::ranges::max(*bright), 1 / most_gain, 1 / least_gain);
}

}  // namespace

void develop(const SensorPicture& sensor, const std::optional<Image>& preview, const ImageView& picture) {
    const auto at = [&](int x, int y) { return light_at(sensor, size_t{1} * y * picture.info.width + x); };
    const std::vector<LinearRgb> colors = probe_colors(picture.info, at);
    const float gain = preview ? gain_to_match(colors, *preview) : gain_to_fill(colors);
    tbb::parallel_for(0, picture.info.height, [&](int y) {
        float* sample = picture.row<float>(y);
        for (int x = 0; x < picture.info.width; ++x) {
            const LinearRgb light = at(x, y);
            for (const LinearRgb& row : srgb_to_rec2020)
                *sample++ = to_stored(std::max(gain * dot(row, light), 0.F), 0);
            *sample++ = 1;
        }
    });
}

}  // namespace warpshop
