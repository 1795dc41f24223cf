#include "gpu/filters/develop/white.h"

#include <algorithm>
#include <map>

namespace warpshop::filters::develop {
namespace {

constexpr double tint_of_a_unit = 3000;
constexpr Triple gray{1, 1, 1};
constexpr Triple d50{0.96422, 1, 0.82521};

/// Krystek's approximation, in u and v.
Point black_body(double t) {
    return {(0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) / (1 + t * (8.42420235e-4 + t * 7.08145163e-7)),
            (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) / (1 + t * (-2.89741816e-5 + t * 1.61456053e-7))};
}

/// One unit along the Planckian locus.
Point towards_blue(double kelvin) {
    const Point here = black_body(kelvin);
    const Point next = black_body(kelvin + 1);
    const double length = std::hypot(next.x - here.x, next.y - here.y);
    return {(next.x - here.x) / length, (next.y - here.y) / length};
}

Triple xyz_of(White white) {
    const Point on_line = black_body(white.kelvin);
    const Point along = towards_blue(white.kelvin);
    const double u = on_line.x + along.y * white.tint / tint_of_a_unit;
    const double v = on_line.y - along.x * white.tint / tint_of_a_unit;
    return {1.5 * u / v, 1, (4 - u - 10 * v) / (2 * v)};
}

White white_of_xyz(const Triple& xyz) {
    const double sum = xyz[0] + 15 * xyz[1] + 3 * xyz[2];
    White white{};
    for (double low = lowest_kelvin, high = highest_kelvin; high - low > 0.01;) {
        white.kelvin = (low + high) / 2;
        const Point on_line = black_body(white.kelvin);
        const Point along = towards_blue(white.kelvin);
        const Point away{4 * xyz[0] / sum - on_line.x, 6 * xyz[1] / sum - on_line.y};
        white.tint = tint_of_a_unit * (away.x * along.y - away.y * along.x);
        (away.x * along.x + away.y * along.y > 0 ? low : high) = white.kelvin;
    }
    return white;
}

Calibration calibration_at(const Sensor& sensor, double kelvin) {
    const auto& [warm, cool] = sensor.calibrations;
    if (warm.kelvin >= cool.kelvin) return cool;
    const double share = std::clamp((1 / kelvin - 1 / warm.kelvin) / (1 / cool.kelvin - 1 / warm.kelvin), 0.0, 1.0);
    const auto mixed = [share](Matrix3 one, const Matrix3& other) {
        for (size_t index = 0; index < 9; ++index)
            one[index / 3][index % 3] = std::lerp(one[index / 3][index % 3], other[index / 3][index % 3], share);
        return one;
    };
    return {kelvin, mixed(warm.from_xyz, cool.from_xyz), mixed(warm.to_own, cool.to_own),
            warm.forward && cool.forward ? std::optional(mixed(*warm.forward, *cool.forward)) : std::nullopt};
}

Triple neutral_of_xyz(const Sensor& sensor, const Triple& xyz, double kelvin) {
    const Calibration calibration = calibration_at(sensor, kelvin);
    Triple neutral = normalised(calibration.to_own * (calibration.from_xyz * xyz));
    // The ends of the sliders lie beyond what some sensors can see.
    for (double& color : neutral) color = std::max(color, 0.02);
    return neutral;
}

/// Bradford chromatic adaptation.
Matrix3 adaptation(const Triple& from, const Triple& to) {
    constexpr Matrix3 cones{{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    return inverse(cones) * diagonal(cones * to) * inverse(diagonal(cones * from)) * cones;
}

Step with_white(Step step, White white) {
    step.set("white", "custom");
    step.set("kelvin", std::round(white.kelvin));
    step.set("tint", std::clamp(std::round(white.tint * 10) / 10, -strongest_tint, strongest_tint) + 0.0);
    return step;
}

}  // namespace

Triple normalised(Triple neutral) {
    const double largest = std::ranges::max(neutral);
    for (double& color : neutral) color /= largest;
    return neutral;
}

Triple neutral_of(const Sensor& sensor, White white) { return neutral_of_xyz(sensor, xyz_of(white), white.kelvin); }

Triple neutral_of_xy(const Sensor& sensor, Point xy) {
    const Triple xyz{xy.x / xy.y, 1, (1 - xy.x - xy.y) / xy.y};
    return neutral_of_xyz(sensor, xyz, white_of_xyz(xyz).kelvin);
}

White white_of(const Sensor& sensor, const Triple& neutral) {
    White white{5000, 0};
    // The matrix depends on the answer.
    for (int round = 0; round < 8; ++round) {
        const Calibration calibration = calibration_at(sensor, white.kelvin);
        white = white_of_xyz(inverse(calibration.to_own * calibration.from_xyz) * neutral);
    }
    return white;
}

Matrix3 balanced_to_light(const Sensor& sensor, const Triple& neutral) {
    const Calibration calibration = calibration_at(sensor, white_of(sensor, neutral).kelvin);
    const Matrix3 to_reference = inverse(calibration.to_own);
    const Matrix3 to_xyz = calibration.forward
                               ? *calibration.forward * inverse(diagonal(to_reference * neutral)) * to_reference
                               : inverse(calibration.from_xyz) * to_reference;
    const Matrix3 matrix = srgb_to_wide * inverse(srgb_to_xyz) * adaptation(to_xyz * neutral, srgb_to_xyz * gray) *
                           to_xyz * diagonal(neutral);
    return inverse(diagonal(matrix * gray)) * matrix;
}

Calibration daylight_calibration(const Matrix3& to_srgb, const Triple& daylight_neutral) {
    return {.from_xyz = diagonal(daylight_neutral) * inverse(srgb_to_xyz * to_srgb),
            .forward = adaptation(srgb_to_xyz * gray, d50) * srgb_to_xyz * to_srgb};
}

Triple neutral_of(const Step& step) {
    static const std::map<std::string, White> presets{{"daylight", {5500, 10}},    {"cloudy", {6500, 10}},
                                                      {"shade", {7500, 10}},       {"tungsten", {2850, 0}},
                                                      {"fluorescent", {3800, 21}}, {"flash", {5500, 0}}};
    const Sensor& sensor = *step.capture.sensor();
    const double kelvin = step.number("kelvin");
    const double tint = step.number("tint");
    if (sensor.is_monochrome) return gray;
    if (kelvin != 0) return neutral_of(sensor, {kelvin, tint});
    const auto preset = presets.find(step.text("white"));
    const Triple named = preset != presets.end()        ? neutral_of(sensor, preset->second)
                         : step.text("white") == "auto" ? sensor.automatic_neutral
                                                        : sensor.shot_neutral;
    if (tint == 0) return named;
    const White white = white_of(sensor, named);
    return neutral_of(sensor, {white.kelvin, white.tint + tint});
}

Step with_white_stated(Step step) {
    if (step.number("kelvin") != 0) return step;
    const White white = white_of(*step.capture.sensor(), neutral_of(step));
    return with_white(std::move(step), white);
}

Step with_gray_at(Step step, const Triple& light) {
    const Sensor& sensor = *step.capture.sensor();
    const Triple now = neutral_of(step);
    const White white = white_of(sensor, diagonal(now) * (inverse(balanced_to_light(sensor, now)) * light));
    return with_white(std::move(step), white);
}

}  // namespace warpshop::filters::develop
