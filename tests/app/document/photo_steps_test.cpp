#include "app/document/photo_steps.h"

#include <QUndoStack>
#include <random>

#include "app/document/auto_tone.h"
#include "app/document/document.h"
#include "app/document/geometry.h"
#include "app/document/sample_picture.h"
#include "app/files/measured.h"
#include "app/files/qt_image.h"
#include "app/files/save.h"
#include "gpu/core/compare.h"
#include "gpu/core/group.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/recipe/stored_recipe.h"
#include "tests/app/scratch_test.h"
#include "tests/support/stacks.h"
#include "tests/support/test_data.h"

namespace warpshop {
namespace {

using test::apply_on_cpu;
using test::stack_of;

class PhotoSteps : public ScratchTest {
protected:
    void SetUp() override { open(from_qimage(paint_sample(600))); }

    void open(Picture picture) {
        document.open({std::make_shared<Picture>(std::move(picture)), "a", "a"}, starting_stack(Layout::photo));
    }
    std::string filters() const {
        std::string text;
        for (const Step& step : document.steps()) text += step.enabled ? step.filter->id + ' ' : "";
        return text;
    }
    ImageInfo size() const { return document.input_info(document.step_count()).value(); }
    Image result(const std::vector<Step>& more = {}) const {
        return apply_on_cpu(document.source().picture->image, joined(document.stack(), {more}).steps, Precision::full);
    }

    Document document;
};

TEST(LocalSteps, RemovalsFollowTheAdjustmentsOfObjects) {
    const auto group_of = [](Form form) {
        Step group = make_group("Part", {});
        group.mask = {{.form = form}};
        return group;
    };
    std::vector<Step> steps = stack_of({"exposure", "unsharp"});
    EXPECT_EQ(add_local_step(steps, group_of(Form::gradient)), 1);
    EXPECT_EQ(add_local_step(steps, parse_step("remove")), 0);
    EXPECT_EQ(add_local_step(steps, group_of(Form::object)), 2);
    EXPECT_EQ(steps[3].filter->id, "remove");
    EXPECT_TRUE(steps[add_local_step(steps, parse_step("remove"))].filter->fills_mask);
    EXPECT_EQ(steps[2].mask.at(0).form, Form::object);
    EXPECT_EQ(steps.back().filter->id, "unsharp");
}

TEST(LocalSteps, AnInvertedMaskCoversExactlyTheRest) {
    std::mt19937 random(5);
    std::uniform_real_distribution<double> place(0, 1);
    const Image picture = make_noise({40, 40, PixelFormat::gray8}, 1);
    for (int round = 0; round < 30; ++round) {
        Mask mask;
        for (int count = 0; count < 3; ++count) {
            const auto edge = [&] { return std::floor(place(random) * 20) / 40; };
            Shape& shape = mask.emplace_back(
                Shape{.form = Form::rectangle, .from = {edge(), edge()}, .to = {1 - edge(), 1 - edge()}});
            shape.combine = static_cast<Combine>(random() % 3);
            shape.invert = random() % 2 == 0;
        }
        std::vector<Step> steps = stack_of({"invert", "invert", "invert"});
        steps[0].set_mask(mask);
        steps[1].set_mask(inverted(mask));
        EXPECT_EQ(difference(apply_on_cpu(picture, steps).view(), picture.view()).differing_pixels, 0U) << round;
    }
}

TEST_F(PhotoSteps, KeepOneOrderHoweverTheyAreUsed) {
    const auto slider = [this](const char* filter, const char* id) -> std::function<void()> {
        return [=, this] { adjust(document, whole_picture, filter, {{id, 0.2}}, {}); };
    };
    std::vector edits{slider("grain", "amount"),    slider("mixer", "red_hue"), slider("vignette", "amount"),
                      slider("unsharp", "amount"),  slider("tone", "shadows"),  slider("denoise", "color"),
                      slider("lens", "distortion"), slider("grade", "balance")};
    edits.emplace_back([this] { straighten(document, 2); });
    edits.emplace_back([this] { crop_to(document, {10, 10, 300, 200}); });
    edits.emplace_back([this] { set_upright(document, {{0.2}, upright_of(document.steps()).degrees}, {}); });
    std::mt19937 random(1);
    for (int round = 0; round < 20; ++round) {
        document.edit(starting_stack(Layout::photo), 0, {});
        std::ranges::shuffle(edits, random);
        for (const auto& edit : edits) edit();
        EXPECT_EQ(filters(), "lens denoise tone perspective rotate crop unsharp vignette mixer grade grain ");
    }
}

TEST_F(PhotoSteps, ASliderThatIsPutBackLeavesNoEdit) {
    for (const double amount : {0.5, 0.0}) adjust(document, whole_picture, "unsharp", {{"amount", amount}}, {});
    EXPECT_FALSE(document.is_modified());
}

TEST_F(PhotoSteps, ASliderLeavesAMaskedOrSwitchedOffStepAlone) {
    std::vector<Step> steps = stack_of({"tone:shadows=0.5", "tone:clarity=0.5"});
    steps[0].enabled = false;
    steps[1].set_mask({{.to = {1, 1}}});
    document.edit(steps, 0, {});
    adjust(document, whole_picture, "tone", {{"whites", 0.1}}, {});
    steps.insert(steps.begin() + 1, parse_step("tone:whites=0.1"));
    EXPECT_EQ(document.steps(), steps);
}

TEST_F(PhotoSteps, StraighteningAgainKeepsOneGeometryAndItsRatio) {
    straighten(document, 1);
    crop_to(document, {0, 0, 585, 390});
    for (const double degrees : {2.0, -0.7, 3.1, 0.2, 0.3, 4.0}) {
        straighten(document, degrees);
        EXPECT_EQ(filters(), "rotate crop ");
        EXPECT_NEAR(size().width, 1.5 * size().height, 1.25);
    }
    EXPECT_DOUBLE_EQ(upright_of(document.steps()).degrees, 9.9);
}

TEST_F(PhotoSteps, ADragOfTheAngleThereAndBackLeavesTheCropAsItWas) {
    straighten(document, 1);
    crop_to(document, {5, 9, 570, 380});
    const Stack before = document.stack();
    document.begin_drag();
    for (const double degrees : {5.0, 20.0, 1.0}) set_upright(document, {{}, degrees}, {});
    document.end_drag();
    EXPECT_EQ(document.stack(), before);
    EXPECT_EQ(document.history()->count(), 2);
}

TEST_F(PhotoSteps, TurnsAndFlipsCarryTheGeometryAlong) {
    set_upright(document, {{-0.4, 0.2, 0.3}, 3}, {});
    crop_to(document, {31, 17, 300, 180});
    const std::vector<std::pair<const char*, std::function<void()>>> moves{
        {"rotate:angle=90,size=expand", [this] { turn_quarters(document, 1); }},
        {"flip", [this] { flip_picture(document, "horizontal"); }},
        {"rotate:angle=-90,size=expand", [this] { turn_quarters(document, -1); }},
        {"flip:axis=vertical", [this] { flip_picture(document, "vertical"); }}};
    for (const auto& [step, move] : moves) {
        const Image expected = result(stack_of({step}));
        move();
        EXPECT_TRUE(test::same_picture(result(), expected, 1)) << step;
        EXPECT_TRUE(filters().ends_with("perspective rotate crop "));
    }
}

TEST_F(PhotoSteps, AutoBrightensADarkPictureAndGivesTheSameAgain) {
    open({apply_on_cpu(document.source().picture->image, stack_of({"exposure:stops=-2.5"})), {}, {}});
    const Image& source = document.source().picture->image;
    const Stack toned = with_auto_tone(source, document.stack(), {});
    EXPECT_EQ(with_auto_tone(source, toned, {}), toned);
    document.edit(toned, 0, {});
    EXPECT_LT(bulk_of(source.view()).high, 0.5);
    EXPECT_GT(bulk_of(result().view()).high, 0.75);
}

TEST_F(PhotoSteps, DenoiseClearsARealRawsColourNoise) {
    WARPSHOP_NEED_TEST_DATA();
    const QString file = test::test_data("images/raw/canon_550d_colorchart_bayer.dng").c_str();
    open(load_picture(file));
    document.set_value(0, "denoise", 0.0);
    const auto deviation = [this] {
        Stack stack = joined(document.stack(), {stack_of({"crop:x=790,y=905,width=50,height=50"})});
        stack.ends_in_srgb = true;
        const Image patch =
            Engine({.device = {DeviceChoice::Kind::cpu}}).apply(document.source().picture->image, stack);
        double sum = 0;
        double squares = 0;
        for (int index = 0; index < 2500; ++index) {
            const Levels pixel = read_levels(patch.view(), index % 50, index / 50);
            sum += pixel.c[0] - pixel.c[1];
            squares += std::pow(pixel.c[0] - pixel.c[1], 2);
        }
        return std::sqrt(squares / 2500 - std::pow(sum / 2500, 2));
    };
    EXPECT_GT(deviation(), 3);
    document.add_step(parse_step("denoise"));
    EXPECT_LT(deviation(), 1.5);
    EXPECT_EQ(save_losses("a.jpg", size(), document.source().picture->metadata, {}).filter("depth"), QStringList());
}

TEST(Ratio, IsReadAsPeopleTypeIt) {
    for (const char* text : {"3:2", " 3 x 2 ", "15×10 cm", "1,5", "1.5", "6/4", "4,5X3"})
        EXPECT_EQ(parse_ratio(text), 1.5) << text;
    for (const char* text : {"", "wide", "3:0", "0", "3:2:1", "1.2.3", "1000:1"})
        EXPECT_EQ(parse_ratio(text), std::nullopt) << text;
}

TEST(StoredGroup, ComesBackWhole) {
    const std::string text = R"({"warpshop": 3, "steps": [{"name": "Sky \"<b>\"", "opacity": 0.5, "steps": [
        {"filter": "exposure", "parameters": {"stops": -1}}, {"steps": []}], "mask": [{"shape": "tones", "low": 0.5, "high": 1}]}]})";
    const Stack stack = read_recipe_text(text, {}, Unknown::refuse).stack;
    ASSERT_EQ(stack.steps.size(), 1U);
    EXPECT_EQ(stack.steps[0].name, "Sky \"<b>\"");
    EXPECT_EQ(stack.steps[0].members, (std::vector{parse_step("exposure:stops=-1"), make_group({}, {})}));
    EXPECT_TRUE(stack.steps[0].mask.at(0).follows_edges);
    EXPECT_EQ(read_recipe_text(write_recipe_text({.stack = stack}, {}), {}, Unknown::refuse).stack, stack);
}

TEST(StoredGroup, AnOlderMaskKeepsItsPlainEdges) {
    const std::string text =
        R"({"warpshop": 2, "steps": [{"filter": "invert", "mask": [{"shape": "tones", "low": 0.5, "high": 1}]}]})";
    const Stack stack = read_recipe_text(text, {}, Unknown::refuse).stack;
    EXPECT_FALSE(stack.steps.at(0).mask.at(0).follows_edges);
    EXPECT_EQ(read_recipe_text(write_recipe_text({.stack = stack}, {}), {}, Unknown::refuse).stack, stack);
}

}  // namespace
}  // namespace warpshop
