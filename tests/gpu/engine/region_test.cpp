#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "gpu/core/group.h"
#include "tests/support/faulty_device.h"
#include "tests/support/primaries.h"
#include "tests/support/processors.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

Step random_step(std::mt19937& random) {
    constexpr std::array texts{"exposure:stops=0.4",
                               "tone:shadows=0.6,clarity=0.4",
                               "color:vibrance=0.5",
                               "curves:points=0/0 0.4/0.6 1/1",
                               "grayscale",
                               "threshold",
                               "lens:distortion=0.8,red=1",
                               "lens:distortion=-0.5,vignetting=0.3",
                               "vignette",
                               "unsharp",
                               "gaussian:sigma=3",
                               "gaussian:sigma=11",
                               "box:radius=4",
                               "median",
                               "sobel",
                               "bilateral",
                               "fill:color=#c83214",
                               "pixelate",
                               "denoise",
                               "mixer:blue_hue=1,red_saturation=-0.5",
                               "grade:midtones_saturation=0.5",
                               "grain:size=2.3",
                               "perspective:vertical=-0.7,horizontal=0.3",
                               "tone:highlights=-1,dehaze=0.5",
                               "flip",
                               "flip:axis=vertical",
                               "crop:x=7,y=5",
                               "resize:width=260",
                               "resize:width=45,filter=bilinear",
                               "resize:width=500,filter=bilinear",
                               "resize:width=401,filter=nearest",
                               "resize:width=9",
                               "heal:spots=0.3/0.4/0.03 0.35/0.45/0.02 0.98/0.9/0.04 0.6/0.2/0.02/0.1/0.8",
                               "pixelate:size=7",
                               "gaussian:sigma=2,light=linear",
                               "box:radius=3,border=wrap",
                               "rotate:angle=50,border=mirror,size=expand",
                               "depth:bits=16",
                               "rotate:angle=0.4,interpolation=bicubic,size=crop",
                               "rotate:angle=33,size=expand",
                               "rotate:angle=90,size=expand",
                               "rotate:angle=-12,border=clamp",
                               "rotate:angle=7,border=mirror",
                               "rotate:angle=20,interpolation=nearest,border=transparent"};
    Step step = parse_step(texts.at(random() % texts.size()));
    const std::array<Shape, 5> shapes{
        {{.from = {0.2, 0.1}, .to = {0.7, 0.9}},
         {.form = Form::ellipse, .center = {0.6, 0.4}, .radii = {0.3, 0.1}, .angle = -40, .feather = 0.15},
         {.form = Form::tones, .feather = 0.2, .low = 0.4, .high = 0.6},
         {.form = Form::color, .feather = 0.3, .color = {0.8, 0.4, 0.3}, .follows_edges = true},
         {.form = Form::brush,
          .strokes = Strokes().with({{{0.1F, 0.2F}, {0.5F, 0.7F}, {0.9F, 0.3F}}, 0.1}).with({{{0.5F, 0.5F}}, 0.2})}}};
    if (takes_mask(*step.filter) && random() % 8 == 0) step = make_group({}, {step, parse_step("unsharp")});
    if (takes_mask(*step.filter) && random() % 3 == 0) step.set_mask({shapes.at(random() % shapes.size())});
    return step;
}

bool have_same_bytes(const ImageView& first, const ImageView& second) {
    for (int y = 0; y < first.info.height; ++y) {
        if (std::memcmp(first.row(y), second.row(y), first.info.row_bytes()) != 0) return false;
    }
    return first.info == second.info;
}

/// Nothing if a crop misses what is left of the picture, or two steps bend it.
std::optional<Stack> random_stack(std::mt19937& random, const ImageInfo& source) {
    Stack stack{{}, random() % 2 == 0 ? Precision::file : Precision::full};
    for (size_t count = 1 + random() % 5; count > 0; --count) stack.steps.push_back(random_step(random));
    try {
        output_info(stack.steps, source);
    } catch (const UsageError&) {
        return std::nullopt;
    }
    return stack;
}

class Regions : public OnProcessor {
protected:
    /// Calls `check` with a source, a plan, and its result from whole passes.
    template <class Check>
    void for_random_stacks(unsigned count, const Check& check) {
        const std::vector<ImageInfo> kinds = every_kind(331, 203);
        for (unsigned seed = 0; seed < count; ++seed) {
            std::mt19937 random(seed);
            ImageInfo info = kinds[seed % kinds.size()];
            if (seed % 4 == 0) info.colors = {1.8F, wide_primaries};
            const auto source = shared_noise(info, seed);
            const std::optional<Stack> stack = random_stack(random, source->info());
            if (!stack) continue;
            std::string told = "seed " + std::to_string(seed) + ", " + kind_name(source->info());
            for (const Step& step : stack->steps) told += ' ' + format_step(step);
            SCOPED_TRACE(told);
            const Plan plan = make_plan(*stack, source->info(), GetParam());
            check(random, source, plan, result_within({}, source, plan));
        }
    }

    Image result_within(const Limits& limits, const std::shared_ptr<const Image>& source, const Plan& plan) {
        Pipeline pipeline(device(), limits);
        pipeline.load(source);
        Graph graph;
        return download_from(device(), pipeline.get(graph, plan).picture);
    }

    Backend& device() { return engine().backend(); }

    static Plan landscape_plan(const ImageInfo& source) {
        return make_plan(
            {stack_of({"exposure:stops=0.3", "tone:shadows=0.6", "rotate:angle=0.4,size=crop", "vignette", "unsharp"}),
             Precision::full},
            source, GetParam());
    }
};

TEST_P(Regions, OfRandomStacksEqualThatPartOfTheWhole) {
    for_random_stacks(400, [&](std::mt19937& random, const auto& source, const Plan& plan, const Image& whole) {
        Pipeline pipeline(device(), {random() % 2 << 30U});
        pipeline.load(source);
        Graph graph;
        for (int round = 0; round < 4; ++round) {
            const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
            Rect part{below(whole.info().width), below(whole.info().height)};
            part =
                Rect{part.left, part.top, part.left + 1 + below(150), part.top + 1 + below(150)}.within(whole.info());
            EXPECT_TRUE(have_same_bytes(download_from(device(), pipeline.get(graph, plan, part).picture).view(),
                                        part_of(whole.view(), Rect::of(whole.info()), part)));
        }
    });
}

TEST_P(Regions, MakeUpTheWholeUnderAnyLimit) {
    for_random_stacks(200, [&](std::mt19937& random, const auto& source, const Plan& plan, const Image& whole) {
        const size_t bytes = size_t{20'000} << random() % 6;
        const Limits limits{random() % 2 << 30U, bytes, bytes, random() % 2 == 0 ? 1.5 : 8, random() % 2 == 0};
        EXPECT_TRUE(have_same_bytes(result_within(limits, source, plan).view(), whole.view()));
    });
}

TEST_P(Regions, CostWhatTheyShow) {
    const auto source = shared_noise({2500, 1500});
    Pipeline pipeline(device(), {});
    pipeline.load(source);
    EXPECT_LT(pipeline.largest_task(landscape_plan(source->info()), {1000, 600, 1400, 900}), 2 * 400 * 300);
}

TEST_P(Regions, LetFloatsPassThroughADeviceThatHoldsOnlyTheSourceAndTheResult) {
    const auto source = shared_noise({2500, 1500});
    const Stack stack{stack_of({"exposure:stops=0.3", "denoise", "rotate:angle=2,border=mirror", "tone:shadows=0.6",
                                "heal:spots=0.5/0.5/0.01", "unsharp", "resize:width=2400"}),
                      Precision::full};
    DeviceLog log;
    Engine small(faulty_engine(GetParam(), log, 4 * source->info().bytes()));
    EXPECT_TRUE(have_same_bytes(small.apply(*source, stack).view(),
                                result_within({}, source, make_plan(stack, source->info(), GetParam())).view()));
    EXPECT_FALSE(small.is_tiled());
    EXPECT_EQ(small.cpu_reason(), "");
}

TEST_P(Regions, OfOtherColoursAreAsOnTheCpu) {
    const Image source = make_noise({331, 203, PixelFormat::rgba8, true, {1.8F, wide_primaries}}, 1);
    Step masked = parse_step("fill:color=#c83214");
    masked.set_mask({{.form = Form::color, .feather = 0.3, .color = {0.2, 0.5, 0.7}}});
    for (const Step& step : {masked, parse_step("grayscale")})
        EXPECT_TRUE(same_picture(applied(source, {step}), apply_on_cpu(source, {step}), 1)) << format_step(step);
}

WARPSHOP_ON_BOTH_PROCESSORS(Regions);

TEST(RunInRegions, IsForetoldForABatchsMemory) {
    const auto is_in_regions = [](std::initializer_list<std::string_view> steps) {
        return runs_in_regions(make_plan({stack_of(steps), Precision::full}, {6000, 4000}, Processor::cpu));
    };
    EXPECT_TRUE(is_in_regions({"exposure", "tone", "rotate:angle=2", "unsharp"}));
    EXPECT_FALSE(is_in_regions({"exposure", "rotate:angle=2,border=wrap", "vignette"}));
}

}  // namespace
}  // namespace warpshop::test
