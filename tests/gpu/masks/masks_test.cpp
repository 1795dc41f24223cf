#include <algorithm>
#include <random>

#include "gpu/core/pixel_difference.h"
#include "gpu/masks/trails.h"
#include "tests/gpu/masks/plain_masks.h"
#include "tests/support/faulty_device.h"
#include "tests/support/processors.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

Strokes scribbles(int count, int points) {
    std::mt19937 random(count);
    std::uniform_real_distribution<float> unit;
    Strokes strokes;
    for (int index = 0; index < count; ++index) {
        Stroke stroke{
            {{unit(random), unit(random)}}, 0.03 + 0.1 * unit(random), index % 3 * 0.4, unit(random), index % 4 == 3};
        for (int point = 1; point < 1 + index * 17 % points; ++point) {
            const StrokePoint last = stroke.points.back();
            stroke.points.push_back(
                {last.x + 0.1F * unit(random) - 0.05F, last.y + 0.1F * unit(random) - 0.05F, unit(random)});
        }
        strokes = strokes.with(stroke);
    }
    return strokes;
}

Mask sample_shapes() {
    return {{.from = {0.2, 0.1}, .to = {0.7, 0.9}},
            {.form = Form::rectangle, .from = {0.71, 0.23}, .to = {0.18, 0.64}},
            {.form = Form::rectangle, .from = {0.3, 0.3}, .to = {0.7, 0.5}, .angle = 25, .feather = 0.2},
            {.form = Form::ellipse, .center = {0.41, 0.53}, .radii = {0.3, 0.2}},
            {.form = Form::ellipse, .center = {0.6, 0.4}, .radii = {0.3, 0.1}, .angle = -40, .feather = 0.15},
            {.form = Form::tones, .feather = 0.2, .low = 0.4, .high = 0.6},
            {.form = Form::color, .feather = 0.3, .color = {0.8, 0.4, 0.3}, .range = 0.15},
            {.form = Form::brush, .strokes = scribbles(36, 45)}};
}

Step masked(std::string_view text, Mask mask) {
    Step step = parse_step(text);
    step.set_mask(std::move(mask));
    return step;
}

class Masks : public OnProcessor {
protected:
    void expect_plain(const Step& step) {
        for (const ImageInfo& info : every_kind(67, 43)) {
            const Image source = make_noise(info, 3);
            EXPECT_TRUE(
                same_picture(applied(source, {step}), plain_blend(step, source, applied(source, {bare(step)})), 1))
                << format_step(step) << " on " << kind_name(info);
        }
    }
};

TEST_P(Masks, EveryBlendModeIsThePlainOne) {
    const Parameter blend = settings_of(*find_filter("box")).at(1);
    for (const std::string& mode : blend.choices) {
        for (const char* start : {"invert:blend=", "box:radius=1,opacity=0.6,blend=", "grayscale:opacity=0.9,blend="}) {
            expect_plain(parse_step(start + mode));
        }
    }
    expect_plain(parse_step("depth:bits=16,opacity=0.5,blend=multiply"));
    expect_plain(parse_step("channels:red=off,opacity=0.5"));
}

TEST_P(Masks, EveryShapeIsThePlainOne) {
    for (const Shape& shape : sample_shapes()) {
        SCOPED_TRACE(form_names.at(static_cast<size_t>(shape.form)));
        expect_plain(masked("invert", {shape}));
    }
}

TEST_P(Masks, ShapesCombineAndInvertAsThePlainOnesDo) {
    std::mt19937 random(5);
    Mask shapes = sample_shapes();
    shapes.back().strokes = scribbles(5, 20);
    for (int round = 0; round < 12; ++round) {
        Mask mask;
        while (mask.size() < 3) {
            Shape& shape = mask.emplace_back(shapes[random() % shapes.size()]);
            shape.combine = static_cast<Combine>(random() % 3);
            shape.invert = random() % 2 == 0;
        }
        SCOPED_TRACE(round);
        expect_plain(masked("box:radius=2,opacity=0.8,blend=screen", mask));
    }
}

TEST_P(Masks, WhereTheWeightIsZeroTheInputStaysExactly) {
    const Step step = masked("sobel:blend=difference", {{.form = Form::rectangle, .from = {0.5, 0}, .to = {1, 1}}});
    const Step left_half = parse_step("crop:width=32");
    for (const ImageInfo& info : every_kind(64, 20)) {
        const Image source = make_noise(info, 1);
        EXPECT_TRUE(same_picture(applied(source, {step, left_half}), applied(source, {left_half}))) << kind_name(info);
    }
}

TEST_P(Masks, StayOnTheirSubjectThroughCropsTurnsAndFlips) {
    const Image source = make_noise({90, 60}, 1);
    const std::vector<Step> moves = stack_of({"crop:x=7,y=9,width=70", "rotate:angle=90,size=expand", "flip"});
    for (const Shape& shape : sample_shapes()) {
        std::vector<Step> first = moves;
        std::vector<Step> last = moves;
        first.insert(first.begin(), masked("invert", {shape}));
        last.push_back(first.front());
        EXPECT_TRUE(same_picture(applied(source, last), applied(source, first), 1))
            << form_names.at(static_cast<size_t>(shape.form));
    }
}

TEST_P(Masks, AMemoryCapGivesTheSameBytes) {
    const bool on_gpu = GetParam() == Processor::cuda;
    const Image source = make_noise(on_gpu ? ImageInfo{5000, 3000} : ImageInfo{700, 500}, 1);
    Mask mask = sample_shapes();
    for (size_t index = 1; index < mask.size(); index += 2) mask[index].combine = Combine::subtract;
    for (const Precision precision : {Precision::file, Precision::full}) {
        const Stack stack{{parse_step("crop:x=11,y=5"), masked("gaussian:sigma=3,blend=overlay,light=linear", mask),
                           parse_step("exposure:stops=0.5"), parse_step("color:hue=20")},
                          precision};
        DeviceLog log;
        Engine capped(faulty_engine(GetParam(), log, on_gpu ? 64U << 20U : 1U << 20U));
        EXPECT_TRUE(same_picture(capped.apply(source, stack), engine().apply(source, stack)));
        EXPECT_TRUE(capped.is_tiled());
        EXPECT_EQ(capped.cpu_reason(), "");
    }
}

TEST_P(Masks, StayOnTheirSubjectThroughALens) {
    const Image black = apply_on_cpu(make_noise({400, 300, PixelFormat::gray8}, 1), stack_of({"fill"}));
    const Strokes stroke = Strokes().with({{{0.15F, 0.12F}, {0.85F, 0.15F}}, 0.04, 0});
    const Step paint =
        masked("invert", {{.form = Form::ellipse, .center = {0.15, 0.8}, .radii = {0.03, 0.03}, .feather = 0.04},
                          {.form = Form::brush, .strokes = stroke}});
    for (const char* text : {"lens:distortion=1", "lens:distortion=-1"}) {
        const Step lens = parse_step(text);
        const Image painted_first = applied(black, {paint, lens});
        EXPECT_TRUE(same_picture(applied(black, {lens, paint}), painted_first, 2)) << text;
        EXPECT_FALSE(same_picture(applied(black, {paint}), painted_first, 60)) << text;
    }
    EXPECT_THROW(applied(black, stack_of({"lens:distortion=1", "lens:distortion=0.1"})), UsageError);
}

TEST_P(Masks, ChangingThemDoesNotRerunTheFilterOrTheEarlierStrokes) {
    const auto source = shared_noise({64, 48});
    Step step = masked("gaussian", {{.form = Form::brush, .strokes = scribbles(70, 9)}});
    Graph graph;
    const auto rerun = [&] {
        std::string names;
        engine().with_pipeline(source, [&](Pipeline& pipeline, Backend& backend) {
            const Rendered rendered = pipeline.get(graph, engine().plan({{step}}, source->info()));
            for (const PassTiming& pass : rendered.passes) names += pass.cached ? "" : pass.name + ' ';
            EXPECT_TRUE(
                same_picture(download_from(backend, rendered.picture), Engine(options()).apply(*source, {{step}})));
        });
        return names;
    };
    EXPECT_EQ(rerun(), "gaussian paint paint paint blend ");
    step.set("opacity", 0.5);
    EXPECT_EQ(rerun(), "blend ");
    const Strokes earlier = step.mask[0].strokes;
    step.mask[0].strokes = earlier.with({{{0.5, 0.5}}});
    EXPECT_EQ(rerun().find("gaussian"), std::string::npos);
    step.mask[0].strokes = earlier.with({{{0.5, 0.5}, {0.6F, 0.5}}});
    EXPECT_EQ(rerun(), "paint blend ");
}

TEST(Strokes, AStraightOneIsPaintedInFewLegs) {
    const Image plane({3000, 2000, PixelFormat::gray32f});
    const Step step = parse_step("fill");
    Stroke stroke{{}, 0.05};
    for (int point = 0; point < 800; ++point)
        stroke.points.push_back({0.1F + static_cast<float>(point) / 1000, 0.2F + static_cast<float>(point) / 2000});
    const masks::Painting painting{Strokes().with(stroke), 0, MaskSpace::of({}, plane.info())};
    EXPECT_LE(masks::Trails(painting, {plane.view(), plane.view(), step}).legs.size(), stroke.points.size() / 100);
}

TEST_P(Masks, LinearLightAveragesLight) {
    const Image source({2, 1, PixelFormat::gray8});
    std::ranges::copy(std::array<uint8_t, 2>{0, 255}, source.view().row<uint8_t>(0));
    const auto mean = [&](const char* step) {
        return read_levels(applied(source, {parse_step(step)}).view(), 0, 0).c[0];
    };
    EXPECT_EQ(mean("resize:width=1,height=1,filter=bilinear"), 128);
    EXPECT_EQ(mean("resize:width=1,height=1,filter=bilinear,light=linear"), 188);
}

WARPSHOP_ON_BOTH_PROCESSORS(Masks);

}  // namespace
}  // namespace warpshop::test
