#include <gtest/gtest.h>

#include <random>

#include "gpu/core/compare.h"
#include "gpu/engine/level.h"
#include "gpu/filters/develop/completion.h"
#include "gpu/filters/develop/sensor.h"
#include "gpu/filters/develop/white.h"
#include "gpu/filters/look/curve.h"
#include "gpu/filters/look/fit.h"
#include "tests/support/processors.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

namespace develop = filters::develop;
namespace look = filters::look;

using LightAt = std::function<Triple(int x, int y)>;

/// It sees Rec. 2020's colours, through a green cast. `shift` moves its pattern.
Sensor test_sensor(int period, int shift = 0) {
    constexpr std::array<std::string_view, 6> xtrans{"110112", "112110", "201021", "112110", "110112", "021201"};
    const Triple neutral{0.5, 1, 0.7};
    const Calibration wide = develop::daylight_calibration(inverse(develop::srgb_to_wide), neutral);
    Sensor sensor{.width = 613,
                  .height = 231,
                  .frame = {3, 2, 611, 231},
                  .period = period,
                  .black = 0.03,
                  .calibrations = {wide, wide},
                  .shot_neutral = neutral};
    for (int index = 0; index < 36; ++index) {
        const int x = index % 6 + shift % 2;
        const int y = index / 6 + shift / 2;
        sensor.pattern.at(index / 6).at(index % 6) = period == 6 ? xtrans.at(y % 6)[x % 6] - '0' : x % 2 + y % 2;
    }
    return sensor;
}

Image photographed(const Sensor& sensor, const LightAt& scene) {
    Image samples({sensor.width, sensor.height, sensor.period == 1 ? PixelFormat::rgba16 : PixelFormat::gray16});
    for (int y = 0; y < sensor.height; ++y) {
        for (int x = 0; x < sensor.width; ++x) {
            const Triple seen = diagonal(sensor.shot_neutral) * scene(x, y);
            Levels levels{};
            for (int c = 0; c < 3; ++c) {
                const double own = seen.at(sensor.period == 1 ? c : sensor.pattern.at(y % 6).at(x % 6));
                levels.c[c] = static_cast<float>(65535 * std::lerp(sensor.black, 1, own));
            }
            filters::write_levels(samples.view(), x, y, levels);
        }
    }
    return samples;
}

Stack stack_for(const Sensor& sensor, std::initializer_list<std::string_view> steps) {
    return completed({stack_of(steps)}, std::make_shared<const Capture>(Capture{sensor}));
}

Triple light_at(const Image& picture, int x, int y) {
    const Levels levels = read_levels(picture.view(), x, y);
    return {to_light(levels.c[0], 0), to_light(levels.c[1], 0), to_light(levels.c[2], 0)};
}

/// In stored values, away from the edges.
double root_mean_miss(const Image& picture, const LightAt& scene) {
    constexpr int border = 8;
    double sum = 0;
    int count = 0;
    for (int y = border; y < picture.info().height - border; ++y) {
        for (int x = border; x < picture.info().width - border; ++x) {
            for (int c = 0; c < 3; ++c, ++count)
                sum += std::pow(read_levels(picture.view(), x, y).c[c] - to_stored(scene(x, y).at(c), 0), 2);
        }
    }
    return std::sqrt(sum / count);
}

class Developing : public OnProcessor {
protected:
    Image result_of(const Plan& plan, const Image& samples, const std::optional<Rect>& part = {}) {
        Pipeline pipeline(engine().backend(), {});
        pipeline.load({std::shared_ptr<void>(), &samples});
        Graph graph;
        return download_from(engine().backend(), pipeline.get(graph, plan, part).picture);
    }
    Image plainly(const Sensor& sensor, const LightAt& scene, const char* step = "develop:sharpen=0,frame=sensor") {
        return engine().apply(photographed(sensor, scene), stack_for(sensor, {step, "look:curve=none"}));
    }
};

TEST_P(Developing, AgreesWithTheReferenceOnEverySensor) {
    for (const auto& [period, shift] : {std::pair{2, 0}, {2, 1}, {2, 2}, {2, 3}, {6, 1}, {1, 0}}) {
        const Sensor sensor = test_sensor(period, shift);
        const Depth depth = shift == 2 ? Depth::f32 : Depth::u16;
        const Image samples =
            make_noise({sensor.width, sensor.height, period == 1 ? rgba_format(depth) : gray_format(depth)}, shift);
        const auto demosaiced = [&](const char* step) {
            Plan plan = engine().plan(stack_for(sensor, {step}), samples.info());
            plan.erase(plan.begin() + 1, plan.end());
            return result_of(plan, samples);
        };
        Plan plan = make_plan(stack_for(sensor, {"develop:variant=reference"}), samples.info(), Processor::cpu);
        plan.erase(plan.begin() + 1, plan.end());
        EXPECT_EQ(check_tolerance(demosaiced("develop").view(), run_on_cpu(samples, plan).view(), {.of_floats = 2.5e-4})
                      .problem,
                  "")
            << period << ' ' << shift;
    }
}

TEST_P(Developing, GivesAnyRegionTheBytesOfTheWhole) {
    std::mt19937 random(1);
    for (const int period : {2, 6, 1}) {
        Sensor sensor = test_sensor(period, 3);
        sensor.noise = 0.01;
        const auto samples =
            shared_noise({sensor.width, sensor.height, period == 1 ? PixelFormat::rgba16 : PixelFormat::gray16}, 1);
        const Stack stack = stack_for(sensor, {"develop:kelvin=4000", "lens:distortion=0.3", "exposure:stops=-1"});
        const Image whole = engine().apply(*samples, stack);
        for (int round = 0; round < 12; ++round) {
            const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
            Rect part{below(whole.info().width), below(whole.info().height)};
            part =
                Rect{part.left - 20, part.top - 20, part.left + below(99), part.top + below(99)}.within(whole.info());
            const Image made = result_of(engine().plan(stack, samples->info()), *samples, part);
            EXPECT_EQ(difference(made.view(), part_of(whole.view(), Rect::of(whole.info()), part)).differing_pixels, 0U)
                << period << ' ' << round;
        }
    }
}

TEST_P(Developing, FindsFineGrayDetailAndEdgesOfColour) {
    const LightAt rings = [](int x, int y) {
        const double light = 0.3 + 0.2 * std::sin(std::hypot(x - 300, y - 100) * 1.1);
        return Triple{light, light, light};
    };
    const LightAt stripes = [](int x, int y) {
        const double share = std::clamp(0.5 + 6 * std::sin((x + 0.4 * y) / 14), 0.0, 1.0);
        return Triple{std::lerp(0.6, 0.05, share), std::lerp(0.08, 0.4, share), 0.1};
    };
    for (const int period : {2, 6}) {
        EXPECT_LT(root_mean_miss(plainly(test_sensor(period), rings), rings), period == 2 ? 0.004 : 0.015);
        EXPECT_LT(root_mean_miss(plainly(test_sensor(period), stripes), stripes), 0.02) << period;
    }
}

TEST_P(Developing, TakesOutAHotPixelAndMakesWhatSaturatedGray) {
    const LightAt scene = [](int x, int y) {
        const double light = x == 100 && y == 100 ? 1 : x < 300 ? 0.02 : 0.02 * (x - 299);
        return Triple{light, light, light};
    };
    for (const int period : {2, 6}) {
        const Image picture = plainly(test_sensor(period), scene, "develop:frame=sensor");
        for (const double light : light_at(picture, 100, 100)) EXPECT_NEAR(light, 0.02, 0.001);
        for (int x = 320; x < 600; x += 3) {
            const Triple light = light_at(picture, x, 50);
            EXPECT_LT(std::ranges::max(light) / std::ranges::min(light), 1.2) << x;
        }
        const Triple under_another_white =
            light_at(plainly(test_sensor(period), scene, "develop:kelvin=2500"), 550, 50);
        EXPECT_NEAR(under_another_white[0] / under_another_white[2], 1, 0.01);
        // Red saturates a stop after green, and still tells these two apart.
        EXPECT_GT(light_at(picture, 390, 50)[1], 1.2 * light_at(picture, 360, 50)[1]);
    }
}

TEST_P(Developing, MeasuresTheNoiseAndLowersIt) {
    std::mt19937 random(1);
    std::normal_distribution<double> noise(0, 0.01);
    Sensor sensor = test_sensor(2);
    const LightAt noisy = [&](int /*x*/, int /*y*/) {
        Triple light{};
        for (size_t c = 0; c < 3; ++c)
            light[c] = std::pow(std::sqrt(0.2 * sensor.shot_neutral[c]) + noise(random), 2) / sensor.shot_neutral[c];
        return light;
    };
    sensor.noise = develop::measure_noise(sensor, photographed(sensor, noisy).view());
    EXPECT_NEAR(sensor.noise, 0.01, 0.001);
    const LightAt gray = [](int /*x*/, int /*y*/) { return Triple{0.2, 0.2, 0.2}; };
    EXPECT_LT(root_mean_miss(plainly(sensor, noisy, "develop"), gray),
              0.65 * root_mean_miss(plainly(sensor, noisy, "develop:denoise=0"), gray));
}

TEST_P(Developing, AtALevelHasTheSameColours) {
    const LightAt scene = [](int /*x*/, int /*y*/) { return Triple{0.5, 0.2, 0.1}; };
    for (const auto& [period, scale] : {std::pair{2, 0.7}, {6, 0.7}, {2, 0.05}, {1, 0.3}}) {
        const Sensor sensor = test_sensor(period, 1);
        const Image samples = photographed(sensor, scene);
        const Plan plan = plan_at_level(stack_for(sensor, {"look:curve=none"}), samples.info(), GetParam(), {scale});
        const Image small = result_of(plan, samples);
        EXPECT_NEAR(small.info().width, sensor.frame.width() * scale, 2);
        for (const int x : {0, 7, small.info().width - 1}) {
            for (size_t c = 0; c < 3; ++c) EXPECT_NEAR(light_at(small, x, 3)[c], scene(0, 0)[c], 1e-3);
        }
    }
}

TEST_P(Developing, MakesAPickedColourGray) {
    const Sensor sensor = test_sensor(2);
    const Image samples = photographed(sensor, [](int /*x*/, int /*y*/) { return Triple{0.4, 0.3, 0.15}; });
    Stack stack = stack_for(sensor, {"develop:white=shade", "look:curve=none"});
    stack.steps[0] = develop::with_gray_at(stack.steps[0], light_at(engine().apply(samples, stack), 50, 50));
    EXPECT_LT(stack.steps[0].number("kelvin"), 4500);
    for (const double light : light_at(engine().apply(samples, stack), 50, 50)) EXPECT_NEAR(light, 0.3, 0.002);
}

WARPSHOP_ON_BOTH_PROCESSORS(Developing);

TEST(White, OfDaylightIsNear6500KelvinAndComesBack) {
    const Sensor sensor = test_sensor(2);
    const develop::White daylight = develop::white_of(sensor, sensor.shot_neutral);
    EXPECT_NEAR(daylight.kelvin, 6504, 30);
    EXPECT_NEAR(daylight.tint, 10, 1);
    for (const develop::White white : {develop::White{2850, 0}, {4000, -40}, {12000, 30}}) {
        const develop::White found = develop::white_of(sensor, develop::neutral_of(sensor, white));
        EXPECT_NEAR(found.kelvin, white.kelvin, 1);
        EXPECT_NEAR(found.tint, white.tint, 0.01);
    }
}

std::string ids_of(const Stack& stack) {
    std::string ids;
    for (const Step& step : stack.steps) ids += step.filter->id + ' ';
    return ids;
}

TEST(Completion, PlacesTheGivenStepsAndLeavesNoTraceInTheEdits) {
    const Sensor sensor = test_sensor(2);
    EXPECT_EQ(ids_of(stack_for(sensor, {"exposure", "curves", "unsharp"})),
              "develop lens exposure look curves unsharp ");
    EXPECT_EQ(ids_of(stack_for(sensor, {"look", "crop", "lens", "develop"})), "develop lens look crop ");
    EXPECT_EQ(stack_for(sensor, {"develop:tint=5", "develop:tint=7"}).steps[0].number("tint"), 7);
    EXPECT_EQ(in_effect(stack_for(sensor, {})), Stack());
    EXPECT_EQ(ids_of(in_effect(stack_for(sensor, {"look", "exposure"}))), "look exposure ");
    Stack without_lens = stack_for(sensor, {"exposure"});
    without_lens.steps[1].enabled = false;
    EXPECT_EQ(completed(in_effect(without_lens), without_lens.steps[0].capture.facts), without_lens);
}

std::vector<look::Match> rendered(const std::function<Triple(const Triple&)>& camera) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> part(0.5, 1);
    std::vector<look::Match> matches;
    for (int index = 0; index < 500; ++index) {
        const double light = std::exp2(-7 + index / 70.0);
        const Triple scene{light * part(random), light * part(random), light * part(random)};
        matches.push_back({scene, camera(scene)});
    }
    return matches;
}

TEST(Looks, FollowACameraButNoMonochromeOrStrangePicture) {
    const auto camera = [](Triple light) {
        light = Matrix3{{{1.2, -0.2, 0}, {-0.1, 1.1, 0}, {0, -0.1, 1.1}}} * light;
        for (double& part : light) part = 1 - std::exp(-2.5 * std::pow(part, 1.2));
        return light;
    };
    const Look fitted = look::fit_look(rendered(camera)).value();
    EXPECT_TRUE(std::ranges::is_sorted(fitted.curve));
    for (const auto& [scene, shown] : rendered(camera)) {
        Triple light = fitted.before * scene;
        for (double& part : light) part = look::Curve<double>(fitted)(part);
        for (size_t c = 0; c < 3; ++c)
            EXPECT_NEAR(to_stored((fitted.after * light)[c], 0), to_stored(shown[c], 0), 0.025);
    }
    EXPECT_FALSE(look::fit_look(rendered([](const Triple& light) { return Triple{light[1], light[1], light[1]}; })));
    EXPECT_FALSE(look::fit_look(rendered([](const Triple& light) { return Triple{1 - light[0], 1 - light[1], 0.5}; })));
    EXPECT_NEAR(look::Curve<double>(look::standard_look())(0.18), 0.18, 0.001);
}

}  // namespace
}  // namespace warpshop::test
