#include "gpu/engine/region.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "gpu/cpu/backend.h"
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
                               "flip",
                               "flip:axis=vertical",
                               "crop:x=7,y=5",
                               "resize:width=260",
                               "depth:bits=16",
                               "rotate:angle=0.4,interpolation=bicubic,size=crop",
                               "rotate:angle=33,size=expand",
                               "rotate:angle=90,size=expand",
                               "rotate:angle=-12,border=clamp",
                               "rotate:angle=7,border=mirror",
                               "rotate:angle=20,interpolation=nearest,border=transparent"};
    Step step = parse_step(texts.at(random() % texts.size()));
    const std::array<Shape, 4> shapes{
        {{.from = {0.2, 0.1}, .to = {0.7, 0.9}},
         {.form = Form::ellipse, .center = {0.6, 0.4}, .radii = {0.3, 0.1}, .angle = -40, .feather = 0.15},
         {.form = Form::tones, .feather = 0.2, .low = 0.4, .high = 0.6},
         {.form = Form::brush,
          .strokes = Strokes().with({{{0.1F, 0.2F}, {0.5F, 0.7F}, {0.9F, 0.3F}}, 0.1}).with({{{0.5F, 0.5F}}, 0.2})}}};
    if (takes_mask(*step.filter) && random() % 3 == 0) step.set_mask({shapes.at(random() % shapes.size())});
    return step;
}

bool have_same_bytes(const ImageView& first, const ImageView& second) {
    for (int y = 0; y < first.info.height; ++y) {
        if (std::memcmp(first.row(y), second.row(y), first.info.row_bytes()) != 0) return false;
    }
    return first.info == second.info;
}

TEST(Regions, OfRandomStacksEqualThatPartOfTheWhole) {
    const auto cpu = cpu::open_backend();
    const std::vector<ImageInfo> kinds = every_kind(331, 203);
    for (unsigned seed = 0; seed < 300; ++seed) {
        std::mt19937 random(seed);
        const auto source = shared_noise(kinds[seed % kinds.size()], seed);
        Stack stack{{}, random() % 2 == 0 ? Precision::file : Precision::full};
        std::string told;
        for (size_t count = 1 + random() % 4; count > 0; --count)
            told += format_step(stack.steps.emplace_back(random_step(random))) + ' ';
        const Plan plan = make_plan(stack, source->info(), Processor::cpu);
        const Image whole = Pipeline::run_once(*cpu, *source, plan);
        Pipeline pipeline(*cpu, seed % 2 << 30U);
        for (int round = 0; round < 4; ++round) {
            const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
            Rect part{below(whole.info().width), below(whole.info().height)};
            part =
                Rect{part.left, part.top, part.left + 1 + below(150), part.top + 1 + below(150)}.within(whole.info());
            const Rendered made = pipeline.render(source, plan_region(plan, part));
            EXPECT_TRUE(have_same_bytes(part_of(made.picture, made.place, part),
                                        part_of(whole.view(), Rect::of(whole.info()), part)))
                << "seed " << seed << ": " << told << "on " << kind_name(source->info());
        }
    }
}

TEST(Regions, CostWhatTheyShowAndAWholeRunIsMadeOfThem) {
    const auto cpu = cpu::open_backend();
    const auto source = shared_noise({2500, 1500});
    const Plan plan = make_plan(
        {stack_of({"exposure:stops=0.3", "tone:shadows=0.6", "rotate:angle=0.4,size=crop", "vignette", "unsharp"}),
         Precision::full},
        source->info(), Processor::cpu);
    EXPECT_LT(pixels_made(plan_region(plan, {1000, 600, 1400, 900})), pixels_made(plan) / 15);
    EXPECT_GT(regions_for(plan).size(), 1);
    EXPECT_TRUE(
        regions_for(make_plan({stack_of({"exposure", "rotate:angle=2,border=mirror", "vignette"}), Precision::full},
                              source->info(), Processor::cpu))
            .empty());
    Pipeline pipeline(*cpu, 0);
    EXPECT_TRUE(have_same_bytes(Pipeline::run_once(*cpu, *source, plan).view(), pipeline.render(source, plan).picture));
}

}  // namespace
}  // namespace warpshop::test
