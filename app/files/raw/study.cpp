#include "app/files/raw/study.h"

#include <algorithm>

#include "gpu/engine/level.h"
#include "gpu/engine/pipeline.h"
#include "gpu/filters/develop/completion.h"
#include "gpu/filters/develop/sensor.h"
#include "gpu/filters/develop/white.h"
#include "gpu/filters/look/fit.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

namespace develop = filters::develop;
namespace look = filters::look;

using Lights = std::vector<Triple>;

CaptureOfStep copy_of(const Capture& capture) { return {std::make_shared<const Capture>(capture)}; }

/// The light, in sRGB's primaries, of cells that divide the middle of a picture. The middle is so many times as wide as
/// it is high. Stored values are averaged, so that a curve gives about the same before and after.
Lights lights_of(const ImageView& picture, const Matrix3& to_srgb, double aspect, int cells) {
    const double width = std::min<double>(picture.info.width, picture.info.height * aspect);
    const double height = width / aspect;
    const auto edge = [cells](int cell, double length, int size) {
        return std::min(static_cast<int>(std::lround((size - length) / 2 + length * cell / cells)), size - 1);
    };
    // A lamp at the edge of a cell is to count about as the white that a preview has there.
    constexpr float brightest = 1.3F;
    Lights lights;
    for (int cell = 0; cell < cells * cells; ++cell) {
        const int left = edge(cell % cells, width, picture.info.width);
        const int top = edge(cell / cells, height, picture.info.height);
        const Rect area = Rect{left, top, edge(cell % cells + 1, width, picture.info.width),
                               edge(cell / cells + 1, height, picture.info.height)}
                              .within(picture.info);
        Triple sum{};
        for (int y = area.top; y < area.bottom; ++y) {
            for (int x = area.left; x < area.right; ++x) {
                const Levels levels = read_levels(picture, x, y);
                for (size_t c = 0; c < 3; ++c) sum[c] += std::min(levels.c[c], brightest * picture.info.full_scale());
            }
        }
        for (double& part : sum)
            part = to_light(part / static_cast<double>(area.pixels()) / picture.info.full_scale(), 0);
        lights.push_back(to_srgb * sum);
    }
    return lights;
}

double aspect_of(const Image& image) { return 1.0 * image.info().width / image.info().height; }

Lights scene_lights(const Image& scene, double aspect, int cells) {
    return lights_of(scene.view(), inverse(develop::srgb_to_wide), aspect, cells);
}

Lights shown_lights(const Image& preview, double aspect, int cells) {
    return lights_of(preview.view(), to_srgb(preview.info().colors.primaries), aspect, cells);
}

/// The mean luma that a screen would show.
double brightness(const Lights& lights, double gain) {
    constexpr Triple luma{0.2126, 0.7152, 0.0722};
    double sum = 0;
    for (const Triple& light : lights) {
        for (size_t c = 0; c < 3; ++c)
            sum += luma[c] * to_stored(std::clamp(static_cast<float>(light[c] * gain), 0.F, 1.F), 0);
    }
    return sum / static_cast<double>(lights.size());
}

/// The gain is at least 1, or what saturated the sensor would be gray.
double gain_to_match(const Lights& scene, const Lights& shown, double most) {
    const double wanted = brightness(shown, 1);
    double low = 1;
    for (double high = most; high > 1.002 * low;) {
        const double middle = std::sqrt(low * high);
        (brightness(scene, middle) < wanted ? low : high) = middle;
    }
    return low;
}

/// It puts the brightest hundredth at white.
double gain_to_fill(Lights scene, double most) {
    const auto bright = scene.end() - std::ssize(scene) / 100;
    std::ranges::nth_element(scene, bright, {}, [](const Triple& light) { return std::ranges::max(light); });
    return 1 / std::clamp(std::ranges::max(*bright), 1 / most, 1.0);
}

/// "Shades of gray", after Finlayson and Trezzi: the bright colours of a scene average to gray.
Triple automatic_neutral(const Sensor& sensor, const ImageView& colors) {
    Triple sums{};
    for (int y = 0; y < colors.info.height; ++y) {
        for (int x = 0; x < colors.info.width; ++x) {
            const Levels levels = read_levels(colors, x, y);
            Triple color{};
            bool is_sound = true;
            for (size_t c = 0; c < 3; ++c) {
                color[c] = std::max((levels.c[c] / colors.info.full_scale() - sensor.black) / (1 - sensor.black), 0.0);
                is_sound = is_sound && color[c] < 0.85 * sensor.saturation[c];
            }
            for (size_t c = 0; c < 3 && is_sound; ++c) sums[c] += color[c] * color[c];
        }
    }
    if (!(std::ranges::min(sums) > 0)) return sensor.shot_neutral;
    for (double& sum : sums) sum = std::sqrt(sum);
    develop::White white = develop::white_of(sensor, sums);
    // No light is as green as a meadow.
    white.tint = std::clamp(white.tint, -30.0, 40.0);
    return develop::neutral_of(sensor, white);
}

/// The camera may or may not have corrected its lens. Its preview may be a crop, or have bars around it.
std::vector<look::Match> best_matches(std::span<const Image> scenes, const Image& preview) {
    constexpr int cells = 32;
    std::vector<look::Match> best;
    for (const Image& scene : scenes) {
        for (const double aspect : {aspect_of(preview), aspect_of(scene)}) {
            std::vector<look::Match> matches(size_t{cells} * cells);
            std::ranges::transform(scene_lights(scene, aspect, cells), shown_lights(preview, aspect, cells),
                                   matches.begin(), [](const Triple& one, const Triple& other) {
                                       return look::Match{one, other};
                                   });
            if (best.empty() || look::likeness(matches) > look::likeness(best)) best = std::move(matches);
        }
    }
    return best;
}

}  // namespace

void study_raw(Capture& capture, const Image& samples, const std::optional<Image>& preview, const Unstated& unstated,
               const std::stop_token& stop) {
    Sensor& sensor = capture.sensor.value();
    // What is measured decides how the roots are taken, so it is measured again.
    for (int round = 0; round < 2; ++round) sensor.noise = develop::measure_noise(sensor, samples.view());

    const Level level{std::min(Level::within(samples.info(), 30'000).scale, 0.5)};
    const Image small =
        run_on_cpu(samples, plan_shrinking(samples.info(), copy_of(capture), Processor::cpu, level), stop);
    if (!sensor.is_monochrome) sensor.automatic_neutral = automatic_neutral(sensor, small.view());
    if (unstated.white) sensor.shot_neutral = sensor.automatic_neutral;
    const auto developed = [&](const char* lens) {
        const Stack stack = completed({{parse_step(lens), parse_step("look:curve=none")}}, copy_of(capture).facts);
        return run_on_cpu(small, make_plan(stack, small.info(), Processor::cpu), stop);
    };

    const double baseline = std::exp2(unstated.baseline_exposure.value_or(0));
    const double most_gain = 16 * std::max(baseline, 1.0);
    constexpr int cells = 100;
    const Image plain = developed("lens:profile=off");
    if (!preview) {
        const double filling = gain_to_fill(scene_lights(plain, aspect_of(plain), cells), most_gain);
        sensor.gain = unstated.baseline_exposure ? baseline : filling;
        capture.plain_stops = std::clamp(std::log2(filling / sensor.gain), -5.0, 5.0);
        return;
    }
    sensor.gain = gain_to_match(scene_lights(plain, aspect_of(plain), cells),
                                shown_lights(*preview, aspect_of(*preview), cells), most_gain);

    std::vector<Image> scenes;
    scenes.push_back(developed("lens:profile=off"));
    if (capture.lens) scenes.push_back(developed("lens"));
    capture.look = look::fit_look(best_matches(scenes, *preview));
    if (!capture.look) return;
    capture.look->before = capture.look->before * inverse(develop::srgb_to_wide);
    capture.look->after = develop::srgb_to_wide * capture.look->after;
}

}  // namespace warpshop
