#include "gpu/filters/develop/sensor.h"

#include <algorithm>

namespace warpshop::filters::develop {
namespace {

/// The mean magnitude of the finest checkerboard of one colour, in a block of 4 by 4 of them. Nothing near saturation.
std::optional<double> roughness_at(const Sensor& sensor, const ImageView& samples, int left, int top) {
    const int step = sensor.period;
    double sum = 0;
    for (int index = 0; index < 16; ++index) {
        double difference = 0;
        for (int corner = 0; corner < 4; ++corner) {
            const Levels levels = read_levels(samples, left + (index % 4 * 2 + corner % 2) * step,
                                              top + (index / 4 * 2 + corner / 2) * step);
            const double value = (levels.c[1] / samples.info.full_scale() - sensor.black) / (1 - sensor.black);
            if (!(value < 0.7)) return std::nullopt;
            difference += (corner % 3 == 0 ? 0.5 : -0.5) * std::sqrt(std::max(value + lift_of(sensor), 0.0));
        }
        sum += std::abs(difference);
    }
    return sum / 16;
}

}  // namespace

Sites sites_of(const Sensor& sensor, const ImageInfo& input) {
    Sites sites{input.width,
                input.height,
                input.is_gray() ? sensor.period : 1,
                {},
                static_cast<float>(sensor.black * input.full_scale()),
                {},
                {},
                lift_of(sensor)};
    for (size_t row = 0; row < sensor.pattern.size(); ++row) std::ranges::copy(sensor.pattern[row], sites.pattern[row]);
    for (size_t c = 0; c < 3; ++c) {
        sites.factors[c] = static_cast<float>(1 / ((1 - sensor.black) * input.full_scale() * sensor.shot_neutral[c]));
        sites.limits[c] = static_cast<float>(sensor.saturation[c] / sensor.shot_neutral[c]);
    }
    return sites;
}

Rect frame_of(const Step& step, const ImageInfo& input) {
    const Sensor* sensor = step.capture.sensor();
    if (sensor == nullptr || step.text("frame") == "sensor") return Rect::of(input);
    const auto across = [&](int x) { return static_cast<int>(int64_t{x} * input.width / sensor->width); };
    const auto down = [&](int y) { return static_cast<int>(int64_t{y} * input.height / sensor->height); };
    const Rect& frame = sensor->frame;
    return Rect{across(frame.left), down(frame.top), across(frame.right), down(frame.bottom)}.within(input);
}

bool is_full_size(const Sensor& sensor, const ImageInfo& input) {
    return input.width == sensor.width && input.height == sensor.height;
}

float sharpening_of(const Step& step, const ImageInfo& input) {
    constexpr double noise_that_halves_it = 0.008;
    const Sensor& sensor = *step.capture.sensor();
    if (!is_full_size(sensor, input)) return 0;
    return static_cast<float>(0.9 * step.number("sharpen") / (1 + std::pow(sensor.noise / noise_that_halves_it, 2)));
}

double measure_noise(const Sensor& sensor, const ImageView& samples) {
    constexpr int blocks = 40;
    const int room_across = samples.info.width - 8 * sensor.period;
    const int room_down = samples.info.height - 8 * sensor.period;
    if (room_across < 0 || room_down < 0) return 0;
    std::vector<double> found;
    for (int block = 0; block < blocks * blocks; ++block) {
        if (const auto rough = roughness_at(sensor, samples, block % blocks * room_across / blocks,
                                            block / blocks * room_down / blocks))
            found.push_back(*rough);
    }
    if (found.empty()) return 0;
    // The lower quartile leaves out texture. In pure noise it is 0.69 of the deviation.
    const auto quartile = found.begin() + std::ssize(found) / 4;
    std::ranges::nth_element(found, quartile);
    return *quartile / 0.69;
}

}  // namespace warpshop::filters::develop
