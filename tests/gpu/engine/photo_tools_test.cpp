// What the photographer's filters must look like, beyond agreeing with their references.

#include <numbers>
#include <random>

#include "gpu/core/error.h"
#include "gpu/core/group.h"
#include "gpu/filters/common/portable.h"
#include "gpu/filters/perspective/keystone.h"
#include "tests/support/processors.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

Image painted(const ImageInfo& info, const std::function<Levels(int, int)>& color_at) {
    Image image(info);
    for (int y = 0; y < info.height; ++y) {
        for (int x = 0; x < info.width; ++x) filters::write_levels(image.view(), x, y, color_at(x, y));
    }
    return image;
}

Levels gray_of(float level) { return {{level, level, level, 0}}; }

float level_at(const Image& image, int x, int y = 0, int channel = 0) {
    return read_levels(image.view(), x, y).c[channel];
}

Image gray_ramp() {
    return painted({1024, 64, PixelFormat::gray32f}, [](int x, int) { return gray_of(static_cast<float>(x) / 1023); });
}

/// Of red less blue.
double color_deviation(const Image& image) {
    double sum = 0;
    for (int y = 0; y < image.info().height; ++y) {
        for (int x = 0; x < image.info().width; ++x)
            sum += std::pow(level_at(image, x, y) - level_at(image, x, y, 2), 2);
    }
    return std::sqrt(sum / static_cast<double>(image.info().pixels()));
}

using PhotoTools = OnProcessor;

TEST_P(PhotoTools, ShadowsAndHighlightsKeepHalfOfTheContrastAndBothEnds) {
    const Image ramp = applied(gray_ramp(), stack_of({"tone:shadows=1,highlights=-1"}));
    for (int x = 256; x + 64 <= 768; x += 32) EXPECT_GT(level_at(ramp, x + 64) - level_at(ramp, x), 32.0 / 1023) << x;
    EXPECT_GT(level_at(ramp, 205), 0.3);
    EXPECT_LT(level_at(ramp, 870), 0.77);
    EXPECT_EQ(level_at(ramp, 0), 0);
    EXPECT_NEAR(level_at(ramp, 1023), 1, 1e-4);
}

TEST_P(PhotoTools, NoSliderOfToneReversesARamp) {
    for (const char* id : {"shadows", "highlights", "whites", "blacks", "dehaze", "contrast"}) {
        for (const double end : {-1.0, 1.0}) {
            Step step = parse_step("tone");
            step.set(id, end);
            const Image ramp = applied(gray_ramp(), {step});
            for (int x = 4; x < 1024; x += 4)
                ASSERT_GE(level_at(ramp, x), level_at(ramp, x - 4)) << format_step(step) << " at " << x;
        }
    }
}

TEST_P(PhotoTools, WhitesAndBlacksMoveTheEnds) {
    const Image ramp = applied(gray_ramp(), stack_of({"tone:whites=-1,blacks=1"}));
    EXPECT_NEAR(level_at(ramp, 0), 0.08, 1e-4);
    EXPECT_NEAR(level_at(ramp, 1023), 0.75, 1e-4);
}

TEST_P(PhotoTools, HighlightsBringBackWhatExposurePushedPastWhite) {
    const Image ramp = applied(gray_ramp(), stack_of({"exposure:stops=1", "tone:highlights=-1"}));
    EXPECT_LT(level_at(ramp, 1000), 1);
    EXPECT_GT(level_at(ramp, 1000) - level_at(ramp, 850), 0.08);
}

TEST_P(PhotoTools, TheMixerChangesOneColourAlone) {
    const std::array<Levels, 4> colors{{{{90, 140, 220, 0}}, {{225, 170, 135, 0}}, {{70, 140, 60, 0}}, gray_of(128)}};
    const Image source = painted({4, 1}, [&](int x, int) { return colors.at(x); });
    const Image gray_sky = applied(source, stack_of({"mixer:blue_saturation=-1"}));
    EXPECT_NEAR(level_at(gray_sky, 0), level_at(gray_sky, 0, 0, 2), 3);
    const Step others = parse_step("crop:x=1");
    EXPECT_TRUE(
        same_picture(applied(source, {parse_step("mixer:blue_hue=1,blue_saturation=1,blue_luminance=-1"), others}),
                     applied(source, {others})));
}

TEST_P(PhotoTools, GradingTintsEachRangeAndKeepsBlack) {
    const Image ramp =
        applied(gray_ramp(),
                stack_of({"grade:shadows_hue=240,shadows_saturation=0.5,highlights_hue=30,highlights_saturation=0.5"}));
    EXPECT_GT(level_at(ramp, 150, 0, 2), level_at(ramp, 150) + 0.03);
    EXPECT_LT(level_at(ramp, 850, 0, 2), level_at(ramp, 850) - 0.1);
    EXPECT_NEAR(level_at(ramp, 0, 0, 2), 0, 0.5 / 255);
}

TEST_P(PhotoTools, GrainHasItsStatedDeviationAtAnySize) {
    const Image flat = painted({600, 600, PixelFormat::gray32f}, [](int, int) { return gray_of(0.5F); });
    for (const char* step : {"grain:amount=0.5,size=1", "grain:amount=0.5,size=4.3"}) {
        const Image grainy = applied(flat, stack_of({step}));
        double sum = 0;
        double squares = 0;
        for (const float level : std::span(grainy.view().row<float>(0), grainy.info().pixels())) {
            sum += level - 0.5;
            squares += (level - 0.5) * (level - 0.5);
        }
        EXPECT_NEAR(sum / 360'000, 0, 0.002) << step;
        EXPECT_NEAR(std::sqrt(squares / 360'000), 0.05, 0.003) << step;
    }
}

TEST_P(PhotoTools, DenoiseTakesOutBlotchesOfColour) {
    std::mt19937 random(1);
    std::normal_distribution<float> noise(0, 0.1F);
    const Image speckled = painted({400, 400, PixelFormat::rgba32f}, [&](int, int) {
        const float warmth = noise(random);
        return Levels{{0.5F + warmth, 0.5F, 0.5F - warmth, 0}};
    });
    const Image blotchy = applied(speckled, stack_of({"gaussian:sigma=1.5"}));
    EXPECT_LT(color_deviation(applied(blotchy, stack_of({"denoise"}))), color_deviation(blotchy) / 3);
    EXPECT_TRUE(same_picture(applied(blotchy, stack_of({"denoise:strength=0"})), blotchy, 1));
}

TEST_P(PhotoTools, APerspectiveHasNoBlankCornerAndCarriesAMask) {
    const Image black = painted({300, 200, PixelFormat::gray8}, [](int, int) { return Levels{}; });
    for (const char* text : {"perspective:vertical=-1", "perspective:vertical=0.5,horizontal=1,shear=-1"}) {
        const Step lean = parse_step(text);
        const Warp to_input = to_source({&lean, 1}, black.info());
        for (const Point corner : {Point{0, 0}, {300, 0}, {0, 200}, {300, 200}}) {
            EXPECT_NEAR(to_input(corner).x, 150, 150 + 1e-6) << text;
            EXPECT_NEAR(to_input(corner).y, 100, 100 + 1e-6) << text;
        }
        Step patch = parse_step("invert");
        patch.set_mask({{.form = Form::ellipse, .center = {0.6, 0.4}, .radii = {0.1, 0.05}, .feather = 0.2},
                        {.form = Form::brush, .strokes = Strokes().with({{{0.3F, 0.6F}, {0.8F, 0.7F}}, 0.12, 0})}});
        EXPECT_TRUE(same_picture(applied(black, {lean, patch}), applied(black, {patch, lean}), 4)) << text;
    }
}

TEST_P(PhotoTools, AGroupIsItsStepsUnderOneMask) {
    const Image source = make_noise({67, 43}, 1);
    const std::vector<Step> steps = stack_of({"exposure:stops=-1", "box:radius=2", "color:hue=30"});
    Step group = make_group("Sky", steps);
    group.members.push_back(parse_step("invert"));
    group.members.back().enabled = false;
    group.set_mask({{.form = Form::rectangle, .from = {0, 0}, .to = {30.0 / 67, 1}}});
    const auto part = [&](std::vector<Step> edit, const char* crop) {
        edit.push_back(parse_step(crop));
        return applied(source, edit, Precision::full);
    };
    EXPECT_TRUE(same_picture(part({group}, "crop:width=30"), part(steps, "crop:width=30")));
    EXPECT_TRUE(same_picture(part({group}, "crop:x=30"), part({}, "crop:x=30")));
    group.members.clear();
    EXPECT_TRUE(same_picture(applied(source, {group}), source));
}

TEST_P(PhotoTools, ASkyThatIsDarkenedByItsToneOrColourLeavesNoRim) {
    const Levels sky{{0.6F, 0.75F, 0.95F, 0}};
    const Image sharp =
        painted({60, 9, PixelFormat::rgba32f}, [&](int x, int) { return x < 30 ? sky : gray_of(0.1F); });
    const Image edge = applied(sharp, stack_of({"gaussian:sigma=1"}));
    for (Shape shape : {Shape{.form = Form::tones, .feather = 0.05, .low = 0.68},
                        Shape{.form = Form::color, .feather = 0.04, .color = {0.6, 0.75, 0.95}, .range = 0.03}}) {
        for (const bool follows : {false, true}) {
            shape.follows_edges = follows;
            Step darken = parse_step("exposure:stops=-2");
            darken.set_mask({shape});
            const Image result = applied(edge, {darken});
            float rim = 0;
            for (int x = 0; x < 60; ++x) rim = std::max(rim, level_at(result, x, 4, 2) - level_at(result, 0, 4, 2));
            EXPECT_EQ(rim < 0.01, follows) << rim;
            EXPECT_LT(level_at(result, 0, 4, 2), 0.52);
            EXPECT_FLOAT_EQ(level_at(result, 59, 4), level_at(edge, 59, 4));
        }
    }
}

TEST_P(PhotoTools, AMaskThatFollowsEdgesIsTheCpusInEveryFormat) {
    Step step = parse_step("invert");
    step.set_mask({{.form = Form::tones, .feather = 0.2, .low = 0.4, .high = 0.8, .follows_edges = true},
                   {.form = Form::color,
                    .combine = Combine::subtract,
                    .feather = 0.3,
                    .color = {0.8, 0.4, 0.3},
                    .follows_edges = true}});
    for (const ImageInfo& info : every_kind(131, 37)) {
        const Image source = apply_on_cpu(make_noise(info, 1), stack_of({"box:radius=1"}));
        const Image result = applied(source, {step});
        EXPECT_TRUE(same_picture(result, apply_on_cpu(source, {step}), 1)) << kind_name(info);
        EXPECT_FALSE(same_picture(result, source, 1)) << kind_name(info);
    }
}

WARPSHOP_ON_BOTH_PROCESSORS(PhotoTools);

TEST(Guides, FindTheLeanAndTheTurnThatMadeThem) {
    using namespace filters::perspective;
    const ImageInfo info{3000, 2000};
    const Step turn = parse_step("rotate:angle=3,size=ratio");
    const std::vector<Guide> true_lines{
        {{600, 300}, {600, 1500}}, {{2100, 200}, {2100, 1600}}, {{500, 400}, {2200, 400}}, {{500, 1400}, {2000, 1400}}};
    for (const size_t count : {2, 3, 4}) {
        const Warp to_photo =
            to_source(std::vector{parse_step("perspective:vertical=-0.5,horizontal=0.3,shear=0.2"), turn}, info);
        std::vector<Guide> guides;
        for (const Guide& line : std::span(true_lines).first(count))
            guides.push_back({to_photo(line.from), to_photo(line.to)});
        const auto [keystone, degrees] = fit_to(guides, info);
        std::vector steps{parse_step("perspective"), turn};
        steps[0].values = {keystone.vertical, keystone.horizontal, keystone.shear};
        steps[1].set("angle", degrees);
        for (size_t index = 0; index < count; ++index) {
            const Point from = to_source(steps, info).back(guides[index].from);
            const Point to = to_source(steps, info).back(guides[index].to);
            EXPECT_NEAR(index < 2 ? to.x - from.x : to.y - from.y, 0, 1.5) << index << " of " << count;
        }
    }
}

TEST(Groups, HideWhatTheirStepsWouldHideUnderTheirMask) {
    Step group = make_group({}, stack_of({"exposure", "gaussian"}));
    EXPECT_FALSE(group.hides());
    group.set_mask({{.to = {1, 1}}});
    EXPECT_TRUE(group.hides());
    group.members.back().enabled = false;
    EXPECT_FALSE(group.hides());
    EXPECT_THROW(make_group({}, stack_of({"crop"})), UsageError);
}

}  // namespace
}  // namespace warpshop::test
