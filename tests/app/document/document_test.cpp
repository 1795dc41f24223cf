#include "app/document/document.h"

#include <QSettings>
#include <QUndoStack>
#include <random>

#include "app/document/geometry.h"
#include "app/document/look_parts.h"
#include "app/document/parameter_scale.h"
#include "app/document/settings.h"
#include "gpu/core/capture.h"
#include "gpu/filters/registry.h"
#include "tests/app/scratch_test.h"

namespace warpshop {
namespace {

class Editing : public testing::Test {
protected:
    void SetUp() override {
        document.open({std::make_shared<Picture>(Picture{make_noise({60, 40}, 1), {}, {}}), "a.png", "a.png"});
    }

    std::string stack() const {
        std::string text;
        for (const Step& step : in_effect(document.stack()).steps) text += format_step(step) + ' ';
        return text;
    }

    Document document;
};

TEST_F(Editing, EachDragIsOneEntry) {
    for (const double end : {30.0, 50.0}) {
        document.begin_drag();
        for (const double radius : {end - 2, end - 1, end}) document.set_value(0, "radius", radius);
        document.end_drag();
    }
    EXPECT_EQ(document.history()->count(), 2);
    document.history()->undo();
    EXPECT_EQ(stack(), "box:radius=30 ");
    document.history()->undo();
    EXPECT_EQ(document.steps(), starting_stack().steps);
    EXPECT_FALSE(document.is_modified());
}

TEST_F(Editing, ADragThatEndsWhereItBeganLeavesNoEntry) {
    document.set_enabled(0, true);
    document.begin_drag();
    for (const double radius : {20.0, 14.0}) document.set_value(0, "radius", radius);
    document.end_drag();
    EXPECT_EQ(document.history()->count(), 1);
    EXPECT_EQ(stack(), "box ");
}

TEST_F(Editing, ARawKeepsItsGivenStepsInTheirPlaces) {
    auto raw = std::make_shared<Picture>(Picture{make_noise({60, 40, PixelFormat::gray16}, 1), {}, {}});
    raw->metadata.origin.capture = std::make_shared<const Capture>(Capture{Sensor{60, 40, {0, 0, 60, 40}}});
    document.open({raw, "a.dng", "a.dng"}, starting_stack(Layout::photo));
    EXPECT_TRUE(is_a_starting_stack(document.stack()));
    document.edit(Stack(), 0, "Clear");
    EXPECT_FALSE(document.is_modified());
    const auto ids = [this] {
        std::string text;
        for (const Step& step : document.steps()) text += step.filter->id + ' ';
        return text;
    };
    for (int turns = 0; turns < 2; ++turns) turn_quarters(document, 1);
    for (const char* step : {"exposure", "curves", "unsharp"}) document.add_step(parse_step(step));
    EXPECT_EQ(ids(), "develop lens rotate exposure look curves unsharp ");
    document.move_step(4, 3);
    document.add_step(parse_step("tone"));
    EXPECT_EQ(document.selected_step()->filter->id, "tone");
    document.remove_step(0);
    EXPECT_EQ(ids(), "develop lens rotate look exposure curves unsharp tone ");

    document.set_value(0, "kelvin", 4000.0);
    EXPECT_EQ(document.steps()[0].text("white"), "custom");
    const Stack pasted = with_look_of({{parse_step("develop:frame=sensor")}}, document.stack());
    EXPECT_EQ(pasted.steps[0].number("kelvin"), 4000);
    EXPECT_EQ(pasted.steps[0].text("frame"), "sensor");
    document.set_value(0, "white", "shade");
    EXPECT_EQ(format_step(document.steps()[0]), "develop:white=shade");
}

TEST_F(Editing, ARefusedEditChangesNothing) {
    EXPECT_TRUE(mentions(refusal([&] { document.set_value(0, "radius", 1001.0); }), {"radius"}));
    EXPECT_EQ(document.history()->count(), 0);
    document.edit(std::vector(max_steps, parse_step("invert")), 0, "Fill");
    EXPECT_TRUE(mentions(refusal([&] { document.duplicate_step(0); }), {"1000"}));
    EXPECT_EQ(document.step_count(), 1000);
}

TEST_F(Editing, HistoryReturnsToEveryStateInAnyOrder) {
    std::minstd_rand random(7);  // NOLINT(bugprone-random-generator-seed)
    const auto below = [&](size_t limit) { return static_cast<int>(random() % limit); };
    std::vector<std::vector<Step>> states = {document.steps()};
    while (states.size() < 300) {
        const int kind = document.steps().empty() ? 0 : below(6);
        const int step = kind == 0 ? 0 : below(document.steps().size());
        if (kind == 0) document.add_step(Step(built_in_filters()[below(built_in_filters().size())]));
        if (kind == 1) document.duplicate_step(step);
        if (kind == 2 || kind == 3) document.remove_step(step);
        if (kind == 4) document.move_step(step, below(document.steps().size()));
        if (kind == 5) document.set_enabled(step, below(2) == 0);
        if (document.steps() != states.back()) states.push_back(document.steps());
    }
    for (int jump = 0; jump < 100; ++jump) {
        const int index = below(states.size());
        document.history()->setIndex(index);
        ASSERT_EQ(document.steps(), states[index]);
        ASSERT_LT(document.selected(), document.step_count());
        ASSERT_EQ(document.selected() < 0, document.steps().empty());
    }
}

TEST_F(Editing, TurnsFlipsAndCropsJoinTheirLike) {
    turn_quarters(document, 1);
    turn_quarters(document, 1);
    turn_quarters(document, 1);
    EXPECT_EQ(stack(), "rotate:angle=-90,size=expand ");
    turn_quarters(document, 1);
    flip_picture(document, "vertical");
    flip_picture(document, "vertical");
    EXPECT_EQ(document.steps(), starting_stack().steps);
    crop_to(document, {10, 5, 40, 30});
    crop_to(document, {26, 15, 8, 10});
    straighten(document, 2.004);
    straighten(document, -0.5);
    EXPECT_EQ(stack(),
              "rotate:angle=1.5,interpolation=bicubic,border=clamp,size=ratio crop:x=25,y=14,width=8,height=10 ");
}

TEST(SliderScale, GivesOnlyValuesThatItsParameterTakes) {
    for (const Filter& filter : built_in_filters()) {
        for (const Parameter& parameter : filter.parameters) {
            const auto* start = std::get_if<double>(&parameter.default_value);
            if (start == nullptr) continue;
            const ParameterScale scale(parameter);
            // A temperature's 0 stands for another, which its card shows.
            if (parameter.unit != "K") {
                EXPECT_EQ(scale.value_at(scale.travel_of(*start)), *start) << filter.id << ' ' << parameter.id;
            }
            for (int step = 0; step <= 100; ++step)
                EXPECT_NO_THROW(checked_value(parameter, scale.value_at(step / 100.0)));
        }
    }
}

TEST(StoredSettings, ReadBackAndFallBackWhereTheyMakeNoSense) {
    EditorSettings{.use_gpu = false, .device_memory_mb = 64, .save = {.quality = 80, .strip = Strip::gps}}.store();
    QSettings().setValue("files/max_megapixels", "-3");
    const EditorSettings settings = EditorSettings::load();
    EXPECT_EQ(settings.engine_options().device.kind, DeviceChoice::Kind::cpu);
    EXPECT_EQ(settings.engine_options().memory_cap, 64U << 20U);
    EXPECT_EQ(settings.save, (SaveOptions{.quality = 80, .strip = Strip::gps}));
    EXPECT_EQ(settings.max_pixels(), default_max_pixels);
}

}  // namespace
}  // namespace warpshop
