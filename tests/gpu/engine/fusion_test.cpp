#include <algorithm>
#include <random>
#include <set>

#include "gpu/core/group.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/engine/point_passes.h"
#include "gpu/filters/lut/cube.h"
#include "tests/support/processors.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

using Fusion = OnProcessor;

std::vector<Step> random_point_steps(std::mt19937& random, size_t count) {
    static const std::vector<Step> choices = stack_of(
        {"exposure:stops=0.7", "exposure:stops=-1", "levels:black=0.1,white=0.9,gamma=0.8",
         "curves:points=0/0 0.3/0.4 1/1", "color:saturation=1.3,hue=20", "color:vibrance=0.6", "invert",
         "gain:scale=0.8", "grayscale", "channels:green=off", "depth:bits=16", "depth:bits=8", "vignette:amount=-0.6"});
    std::vector<Step> steps;
    while (steps.size() < count) steps.push_back(choices[random() % choices.size()]);
    return steps;
}

std::string steps_text(const std::vector<Step>& steps) {
    std::string text;
    for (const Step& step : steps) text += format_step(step) + ' ';
    return text;
}

Image flat_gray(uint8_t level, float gamma = 0) {
    Image image({1, 1, PixelFormat::gray8, false, gamma});
    *image.view().row<uint8_t>(0) = level;
    return image;
}

float only_level(const Image& image) { return read_levels(image.view(), 0, 0).c[0]; }

/// The CPU meets such passes only where it stands in for a GPU.
Plan shortest_plan(const Stack& stack, const ImageInfo& source, Processor processor) {
    const Plan plan = make_plan(stack, source, processor);
    return processor == Processor::cuda ? plan : with_fewer_passes(plan, stack);
}

Image result_of(Backend& backend, const std::shared_ptr<const Image>& source, const Plan& plan) {
    Pipeline pipeline(backend, {});
    pipeline.load(source);
    Graph graph;
    return download_from(backend, pipeline.get(graph, plan).picture);
}

TEST_P(Fusion, GivesWhatTheStepsGiveOneByOne) {
    std::mt19937 random(2);
    for (const ImageInfo& info : every_kind(131, 37)) {
        const Image source = make_noise(info, 1);
        for (const size_t count : {2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 20}) {
            std::vector<Step> steps = random_point_steps(random, count);
            if (count == 4 && info.depth() != Depth::f32) steps.push_back(parse_step("threshold"));
            Image expected = applied(source, {});
            for (const Step& step : steps) expected = applied(expected, {step});
            EXPECT_EQ(engine().plan({steps}, info).size(), count == 20 ? 2U : 1U);
            const int levels = expected.info().depth() == Depth::f32 ? 1 : 0;
            EXPECT_TRUE(same_picture(applied(source, steps), expected, levels)) << steps_text(steps) << kind_name(info);
        }
    }
}

TEST_P(Fusion, FormulasOfWholePixelsFuseToo) {
    const filters::lut::Cube cube =
        filters::lut::parse_cube("LUT_3D_SIZE 2\n0 0 .1\n.9 0 0\n0 1 0\n1 1 0\n0 .2 1\n1 0 1\n0 1 1\n1 .9 1\n");
    std::vector<Step> steps = stack_of(
        {"exposure:stops=-0.3", "mixer:blue_hue=0.4,red_saturation=-0.5", "grade:midtones_saturation=0.3", "lut"});
    steps.back().set("file", Asset{"a.cube", "1", std::make_shared<const std::any>(cube)});
    for (const ImageInfo& info : every_kind(131, 37)) {
        const Image source = make_noise(info, 1);
        Image expected = applied(source, {});
        for (const Step& step : steps) expected = applied(expected, {step});
        EXPECT_EQ(engine().plan({steps}, info).size(), 1U);
        EXPECT_EQ(check_tolerance(applied(source, steps).view(), expected.view(),
                                  tolerance_of(steps[1], steps[1].filter->variants[1], info))
                      .problem,
                  "")
            << kind_name(info);
    }
}

TEST_P(Fusion, FullPrecisionIsFloatsRoundedOnce) {
    std::mt19937 random(3);
    for (const ImageInfo& info : every_kind(131, 37)) {
        const Image source = make_noise(info, 1);
        for (int round = 0; round < 10; ++round) {
            std::vector<Step> steps = random_point_steps(random, 4);
            std::erase_if(steps, [](const Step& step) { return step.filter->id == "depth"; });
            if (round % 2 == 0) steps.insert(steps.begin() + std::ssize(steps) / 2, parse_step("box:radius=1"));
            Image expected = applied(source, stack_of({"depth:bits=32"}));
            for (const Step& step : steps) expected = applied(expected, {with_variant(step, "reference")});
            expected = applied(expected, {parse_step("depth:bits=" + std::to_string(8 * info.sample_bytes()))});
            EXPECT_TRUE(same_picture(applied(source, steps, Precision::full), expected, 1))
                << steps_text(steps) << kind_name(info);
        }
    }
}

TEST_P(Fusion, ABlendTakesInThePointStepsAroundIt) {
    const Shape sky{.from = {0.5, 0.1}, .to = {0.4, 0.6}};
    const Shape dab{.form = Form::brush, .strokes = Strokes().with({{{0.3F, 0.5F}}, 0.2})};
    Stack stack{stack_of({"median", "exposure:stops=-1", "vignette"}), Precision::full};
    stack.steps[1].set_mask({sky});
    const Plan plan = shortest_plan(stack, {8, 8}, GetParam());
    EXPECT_EQ(pass_name(plan.back()), "exposure+blend+vignette");
    EXPECT_EQ(plan.back().steps, (std::vector<size_t>{1, 2}));
    stack.steps[1] = with_variant(stack.steps[1], fastest_variant(*stack.steps[1].filter, GetParam()).id);
    EXPECT_EQ(pass_name(shortest_plan(stack, {8, 8}, GetParam()).back()), "blend+vignette");

    std::mt19937 random(4);
    for (const ImageInfo& info : every_kind(131, 37)) {
        const auto source = shared_noise(info);
        for (int round = 0; round < 12; ++round) {
            stack.steps = random_point_steps(random, 5);
            std::erase_if(stack.steps, [](const Step& step) { return step.filter->id == "depth"; });
            if (round % 3 == 0)
                stack.steps.push_back(make_group({}, stack_of({"unsharp", "gain:scale=0.7", "vignette"})));
            stack.steps.push_back(
                parse_step(round % 2 == 0 ? "tone:shadows=0.5" : "exposure:stops=0.2,blend=multiply"));
            for (Step& step : stack.steps) {
                if (step.is_group() || random() % 2 == 0) step.set_mask({random() % 2 == 0 ? sky : dab});
            }
            const Image fused = result_of(engine().backend(), source, shortest_plan(stack, info, GetParam()));
            EXPECT_TRUE(same_picture(fused, apply_on_cpu(*source, stack.steps, Precision::full), 1))
                << steps_text(stack.steps) << kind_name(info);
        }
    }
}

TEST_P(Fusion, ABlurRoundsAsItStores) {
    for (const ImageInfo& info : every_kind(131, 37)) {
        const auto source = shared_noise(info);
        for (const char* blur : {"unsharp", "gaussian:sigma=20"}) {
            const Stack stack{stack_of({"invert", blur}), Precision::full};
            const Plan plan = shortest_plan(stack, info, GetParam());
            EXPECT_EQ(plan.size(), info.is_gray() && info.depth() != Depth::f32 ? 3U : 2U);
            const Image floats = applied(*source, stack_of({"depth:bits=32", "invert", blur}));
            const Step rounding = parse_step("depth:bits=" + std::to_string(8 * info.sample_bytes()));
            EXPECT_TRUE(same_picture(result_of(engine().backend(), source, plan), applied(floats, {rounding})))
                << blur << " on " << kind_name(info);
        }
    }
}

TEST_P(Fusion, ASurveySeesAVignetteWhereItLies) {
    const auto source = shared_noise({331, 203, PixelFormat::rgba32f});
    const Stack stack{stack_of({"gain:scale=0.9", "vignette:amount=-1", "tone:shadows=1"})};
    const Image whole = engine().apply(*source, stack);
    Pipeline pipeline(engine().backend(), {});
    pipeline.load(source);
    Graph graph;
    const Rect corner{0, 0, 40, 30};
    const Image region =
        download_from(engine().backend(), pipeline.get(graph, engine().plan(stack, source->info()), corner).picture);
    EXPECT_EQ(difference(region.view(), part_of(whole.view(), Rect::of(whole.info()), corner)).differing_pixels, 0U);
}

TEST_P(Fusion, AStopUpAndAStopDownKeepWhiteAtFullPrecision) {
    const std::vector<Step> steps = stack_of({"exposure:stops=1", "exposure:stops=-1"});
    EXPECT_EQ(only_level(applied(flat_gray(255), steps)), 188);
    EXPECT_EQ(only_level(applied(flat_gray(255), steps, Precision::full)), 255);
}

TEST_P(Fusion, ASixteenBitExportAtFullPrecisionHasTheLevelsBetween) {
    const auto count_levels = [&](Precision precision) {
        const Image result = applied(make_noise({100, 100, PixelFormat::gray8}, 1),
                                     stack_of({"box:radius=1", "depth:bits=16"}), precision);
        const uint16_t* levels = result.view().row<uint16_t>(0);
        return std::set(levels, levels + result.info().pixels()).size();
    };
    EXPECT_LE(count_levels(Precision::file), 256U);
    EXPECT_GT(count_levels(Precision::full), 1000U);
}

TEST_P(Fusion, AStopDoublesALinearFile) {
    EXPECT_EQ(only_level(applied(flat_gray(60, linear_gamma), stack_of({"exposure:stops=1"}))), 120);
}

TEST_P(Fusion, ANamedVariantKeepsItsOwnPass) {
    const Plan plan = engine().plan({stack_of({"exposure", "levels", "invert:variant=reference", "gain"})}, {8, 8});
    ASSERT_EQ(plan.size(), 3U);
    EXPECT_EQ(pass_name(plan[0]), "exposure+levels");
    EXPECT_EQ(pass_variant(plan[0], GetParam()), "fused");
    EXPECT_EQ(plan[0].steps, (std::vector<size_t>{0, 1}));
}

WARPSHOP_ON_BOTH_PROCESSORS(Fusion);

}  // namespace
}  // namespace warpshop::test
