// Remove is judged on made pictures, where what lies behind the object is known.

#include <hwy/targets.h>
#include <tbb/global_control.h>

#include <cstring>
#include <numbers>
#include <random>

#include "gpu/core/error.h"
#include "gpu/core/group.h"
#include "gpu/engine/level.h"
#include "gpu/filters/common/portable.h"
#include "gpu/masks/extent.h"
#include "tests/support/processors.h"
#include "tests/support/stacks.h"

namespace warpshop::test::removing {
namespace {

/// From fractions of full scale.
Image picture(const ImageInfo& info, const std::function<Levels(int, int)>& fractions_at) {
    Image image(info);
    for (int y = 0; y < info.height; ++y) {
        for (int x = 0; x < info.width; ++x) {
            Levels levels = fractions_at(x, y);
            for (float& level : levels.c) level *= info.full_scale();
            filters::write_levels(image.view(), x, y, levels);
        }
    }
    return image;
}

Levels fractions(const Image& image, int x, int y) { return read_levels(image.view(), x, y, Depth::f32); }

bool holds(const Rect& box, int x, int y) { return box.contains({x, y, x + 1, y + 1}); }

bool is_mortar(int x, int y) { return y % 24 < 4 || (x + y / 24 % 2 * 32) % 64 < 4; }

/// No two bricks are alike. A blue thing stands before them.
Image wall(const ImageInfo& info, const Rect& thing) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    std::array<float, 997> bricks{};
    for (float& brick : bricks) brick = 0.04F * normal(random);
    return picture(info, [&](int x, int y) {
        const float grain = 0.02F * normal(random);
        const float own = grain + bricks[(y / 24 * 31 + (x + y / 24 % 2 * 32) / 64) % bricks.size()];
        if (holds(thing, x, y)) return Levels{{0, 0, 1, 1}};
        if (is_mortar(x, y)) return Levels{{0.8F + grain, 0.77F + grain, 0.73F + grain, 1}};
        return Levels{{0.5F + own, 0.28F + own, 0.2F + own, 1}};
    });
}

Shape shape_over(const Rect& box, const ImageInfo& info) {
    return {.form = Form::rectangle,
            .from = {1.0 * box.left / info.width, 1.0 * box.top / info.height},
            .to = {1.0 * box.right / info.width, 1.0 * box.bottom / info.height}};
}

Step removal(const Mask& mask, std::string_view text = "remove") {
    Step step = parse_step(text);
    step.set_mask(mask);
    return step;
}

double mean_over(const Rect& box, const std::function<double(int, int)>& value_at) {
    double sum = 0;
    for (int y = box.top; y < box.bottom; ++y) {
        for (int x = box.left; x < box.right; ++x) sum += value_at(x, y);
    }
    return sum / static_cast<double>(box.pixels());
}

constexpr ImageInfo small{203, 150};
constexpr Rect small_thing{90, 60, 126, 94};

class Removing : public OnProcessor {
protected:
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

    Image rendered(const Image& source, const Plan& plan, const std::optional<Rect>& wanted = {}) {
        Image image;
        engine().with_pipeline(std::shared_ptr<const Image>(std::shared_ptr<void>(), &source),
                               [&](Pipeline& pipeline, Backend& holder) {
                                   Graph graph;
                                   image = download_from(holder, pipeline.get(graph, plan, wanted).picture);
                               });
        engine().release_memory();
        return image;
    }
};

TEST_P(Removing, ABrickWallGoesOnInStepAndAsSharp) {
    const ImageInfo info{640, 480};
    const Rect thing{250, 155, 410, 315};
    const Image source = wall(info, thing);
    const Image truth = wall(info, {});
    const auto roughness = [&](const Image& image) {
        return mean_over(thing, [&](int x, int y) {
            return is_mortar(x, y) || is_mortar(x + 1, y)
                       ? 0
                       : std::abs(fractions(image, x + 1, y).c[1] - fractions(image, x, y).c[1]);
        });
    };
    std::vector<Image> results;
    for (const char* text : {"remove", "remove:seed=1"}) {
        const Image& result = results.emplace_back(applied(source, {removal({shape_over(thing, info)}, text)}));
        EXPECT_LT(
            mean_over(thing, [&](int x, int y) { return (fractions(result, x, y).c[2] > 0.5F) != is_mortar(x, y); }),
            0.002)
            << text;
        EXPECT_NEAR(roughness(result) / roughness(truth), 1, 0.1) << text;
    }
    EXPECT_GT(mean_over(thing,
                        [&](int x, int y) {
                            return std::abs(fractions(results[0], x, y).c[0] - fractions(results[1], x, y).c[0]);
                        }),
              0.01)
        << "another seed is to give another fill";
}

TEST_P(Removing, AVariantOfTheCpuIsGivenTheMaskOnEitherProcessor) {
    const Image source = wall(small, small_thing);
    for (const char* text : {"remove:variant=cpu", "remove:variant=reference"}) {
        const Image result = applied(source, {removal({shape_over(small_thing, small)}, text)});
        EXPECT_GT(mean_over(small_thing, [&](int x, int y) { return fractions(result, x, y).c[0]; }), 0.4) << text;
    }
}

TEST_P(Removing, AFenceGoesOnIntoTheDistance) {
    const ImageInfo info{400, 160, PixelFormat::gray8};
    const Rect thing{130, 40, 210, 120};
    // The pickets' spacing falls from 18 pixels to 10 across the picture.
    const auto picket = [](int x) {
        return 0.5F + 0.35F * std::sin(2 * std::numbers::pi_v<float> * 38 * std::exp(static_cast<float>(x) / 680));
    };
    const Image source = picture(info, [&](int x, int y) { return Levels{{holds(thing, x, y) ? 0 : picket(x)}}; });
    const Image result = applied(source, {removal({shape_over(thing, info)})});
    EXPECT_LT(mean_over(thing, [&](int x, int y) { return std::abs(fractions(result, x, y).c[0] - picket(x)); }), 0.03);
}

TEST_P(Removing, ASkyGetsNoSeamAtAnyBrightness) {
    const Rect thing{110, 70, 190, 150};
    for (const float white : {1.F, 0.001F, 500.F}) {
        const ImageInfo info{300, 220, PixelFormat::rgba32f};
        // It darkens outwards, so no other place has the middle's colour.
        const auto sky = [&](int x, int y) {
            return white * (0.7F - static_cast<float>((x - 150) * (x - 150) + y * y) / 600'000);
        };
        const Image source = picture(info, [&](int x, int y) {
            return holds(thing, x, y) ? Levels{} : Levels{{sky(x, y) / 2, sky(x, y) * 0.7F, sky(x, y), 1}};
        });
        const Image result = applied(source, {removal({shape_over(thing, info)})});
        const auto error = [&](int x, int y) { return (fractions(result, x, y).c[2] - sky(x, y)) * 255 / white; };
        float largest = 0;
        float steepest = 0;
        for (int y = thing.top - 5; y < thing.bottom + 5; ++y) {
            for (int x = thing.left - 5; x < thing.right + 5; ++x) {
                largest = std::max(largest, std::abs(error(x, y)));
                steepest = std::max(
                    {steepest, std::abs(error(x + 1, y) - error(x, y)), std::abs(error(x, y + 1) - error(x, y))});
            }
        }
        EXPECT_LT(largest, 2) << white;
        EXPECT_LT(steepest, 0.75) << white;
    }
}

TEST_P(Removing, WhatWasThereNeitherShowsNorSteersAndTheRestStays) {
    std::mt19937 random(2);
    std::uniform_real_distribution<double> share;
    for (ImageInfo info : every_kind(0, 0)) {
        info = with_size(info, 70 + static_cast<int>(random() % 90), 70 + static_cast<int>(random() % 90));
        SCOPED_TRACE(kind_name(info));
        Mask mask{{.form = Form::ellipse,
                   .center = {share(random), share(random)},
                   .radii = {0.1, 0.05},
                   .angle = 30,
                   .feather = 0.04},
                  {.form = Form::brush}};
        Stroke stroke{.radius = 0.02};
        stroke.points = {{static_cast<float>(share(random)), 0}, {static_cast<float>(share(random)), 0.3F}};
        mask[1].strokes = mask[1].strokes.with(stroke);
        const Step step = removal(mask, "remove:margin=0");
        const Image source = make_noise(info, random());
        const Image weights = rendered(source, plan_mask(engine().plan({{step}}, info), 0));
        const Image other(info);
        copy_pixels(source.view(), other.view());
        for (int y = 0; y < info.height; ++y) {
            for (int x = 0; x < info.width; ++x) {
                if (weights.view().row<uint8_t>(y)[x] != 0)
                    filters::write_levels(other.view(), x, y, {{NAN, INFINITY, 9, 0}});
            }
        }
        const Image result = applied(source, {step});
        EXPECT_TRUE(same_picture(applied(other, {step}), result));
        EXPECT_EQ(mean_over(Rect::of(info),
                            [&](int x, int y) {
                                const size_t at = static_cast<size_t>(x) * info.pixel_bytes();
                                return weights.view().row<uint8_t>(y)[x] == 0 &&
                                       std::memcmp(source.view().row(y) + at, result.view().row(y) + at,
                                                   info.pixel_bytes()) != 0;
                            }),
                  0);
        EXPECT_TRUE(same_picture(result, apply_on_cpu(source, {with_variant(step, "reference")}), 1));
    }
}

TEST_P(Removing, TheMarginTakesAFringeAndNoMore) {
    const Image source = wall(small, small_thing.grown(4));
    const Image result = applied(source, {removal({shape_over(small_thing, small)}, "remove:margin=6")});
    EXPECT_EQ(mean_over(Rect::of(small),
                        [&](int x, int y) {
                            const Levels made = fractions(result, x, y);
                            return made.c[2] > made.c[0] + 0.3F ||
                                   (!holds(small_thing.grown(6), x, y) && made.c[0] != fractions(source, x, y).c[0]);
                        }),
              0);
}

TEST_P(Removing, EveryThreadCountProcessorAndRegionGivesOnePicture) {
    const Image source = wall(small, small_thing);
    const Stack stack{
        {parse_step("invert"), removal({shape_over(small_thing, small)}, "remove:light=linear"), parse_step("box")},
        Precision::full};
    const Image whole = engine().apply(source, stack);
    const Rect part{96, 70, 150, 120};
    EXPECT_TRUE(check_tolerance(rendered(source, engine().plan(stack, small), part).view(),
                                part_of(whole.view(), Rect::of(small), part), {})
                    .ok());

    const Step alone = removal({shape_over(small_thing, small)});
    const Image usual = applied(source, {alone});
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & -HWY_EMU128);
    EXPECT_TRUE(same_picture(apply_on_cpu(source, {alone}), usual, GetParam() == Processor::cpu ? 0 : 1));
}

TEST_P(Removing, ALargeHoleIsChosenAtASmallerSizeAndMatchesTheReference) {
    const ImageInfo info{900, 700, PixelFormat::rgba16};
    const Rect thing{0, 0, 450, 420};
    const Image source = wall(info, thing);
    const Step step = removal({shape_over(thing, info)});
    const Image result = applied(source, {step});
    EXPECT_TRUE(same_picture(result, apply_on_cpu(source, {with_variant(step, "reference")}), 1));
    EXPECT_LT(mean_over(thing, [&](int x, int y) { return (fractions(result, x, y).c[2] > 0.5F) != is_mortar(x, y); }),
              0.01);
}

TEST_P(Removing, SpecksAllOverAreFilled) {
    const ImageInfo info{420, 330};
    const auto is_speck = [](int x, int y) { return x % 59 < 2 && y % 53 < 2; };
    const Image source = picture(info, [&](int x, int y) {
        return is_speck(x, y) ? Levels{{1, 1, 1, 1}} : Levels{{0.2F, 0.4F, 0.2F, 1}};
    });
    const Image result = applied(source, {removal({{.form = Form::tones, .low = 0.9}})});
    EXPECT_TRUE(same_picture(result, picture(info, [](int, int) { return Levels{{0.2F, 0.4F, 0.2F, 1}}; })));
}

TEST_P(Removing, ItFollowsAFlipAGroupsMaskAnOpacityAndADraft) {
    const Image source = wall(small, small_thing);
    const Mask mask{shape_over(small_thing, small)};
    const auto bluest = [](const Image& image) {
        float most = 0;
        for (int y = 0; y < image.info().height; ++y) {
            for (int x = 0; x < image.info().width; ++x)
                most = std::max(most, fractions(image, x, y).c[2] - fractions(image, x, y).c[0]);
        }
        return most;
    };
    Step group = make_group("Thing", {parse_step("remove")});
    group.set_mask(mask);
    EXPECT_LT(bluest(applied(source, {group})), 0.1);
    EXPECT_LT(bluest(applied(source, {parse_step("flip"), removal(mask)})), 0.1);
    EXPECT_NEAR(bluest(applied(source, {removal(mask, "remove:opacity=0.5")})), 0.45, 0.1);
    EXPECT_LT(bluest(rendered(source, plan_at_level({{removal(mask)}}, small, GetParam(), {0.5}))), 0.1);
}

TEST_P(Removing, AMaskThatLeavesNothingIsRefused) {
    const Image source = wall(small, {});
    EXPECT_THROW(applied(source, {removal({shape_over(Rect::of(small), small)})}), UsageError);
    EXPECT_THROW(applied(make_noise({40, 7}, 1), {removal({shape_over({0, 0, 2, 2}, {40, 7})})}), UsageError);
    Shape all_but_a_corner = shape_over({191, 138, 203, 150}, small);
    all_but_a_corner.invert = true;
    const Image green = picture(small, [](int x, int y) { return Levels{{x < 191 || y < 138 ? 1.F : 0, 0.6F, 0, 1}}; });
    const Image result = applied(green, {removal({all_but_a_corner}, "remove:margin=0")});
    EXPECT_EQ(mean_over(Rect::of(small), [&](int x, int y) { return fractions(result, x, y).c[0]; }), 0);
}

WARPSHOP_ON_BOTH_PROCESSORS(Removing);

TEST(Remove, HidesAndNeedsAMaskOfItsOwnOrItsGroups) {
    const Step masked = removal({shape_over(small_thing, small)});
    EXPECT_TRUE(masked.hides());
    EXPECT_NO_THROW(masks::check_hiding({&masked, 1}, small));
    Step group = make_group("Thing", {parse_step("remove")});
    EXPECT_THROW(masks::check_hiding({&group, 1}, small), UsageError);
    group.set_mask(masked.mask);
    EXPECT_NO_THROW(masks::check_hiding({&group, 1}, small));
}

}  // namespace
}  // namespace warpshop::test::removing
