#include "app/recipe/presets.h"
#include "app/recipe/recipe.h"
#include "gpu/filters/registry.h"
#include "tests/app/scratch_test.h"

namespace warpshop {
namespace {

using MaskRecipe = ScratchTest;

QByteArray with_mask(const QByteArray& shapes, const QByteArray& filter = "box") {
    return R"({"warpshop": 2, "steps": [{"filter": ")" + filter + R"(", "mask": [)" + shapes + "]}]}";
}

Stack stack_with_everything() {
    Step step = parse_step("exposure:stops=-1,opacity=0.8,blend=soft-light,light=linear");
    const Strokes strokes = Strokes()
                                .with({{{0.1F, 1 / 3.F}, {-0.5F, 1e-9F, 0.25F}}, 0.01, 0.9, 0.3})
                                .with({.points = {{1, 1}}, .erase = true});
    step.set_mask(
        {{.from = {0.5, 0.1}, .to = {0.5, 1 / 3.0}},
         {.form = Form::rectangle, .invert = true, .from = {0, 0}, .to = {1, 2}, .angle = -30, .feather = 0.1},
         {.form = Form::ellipse, .combine = Combine::subtract, .center = {0.5, 0.5}, .radii = {0.1, 0.2}},
         {.form = Form::brush, .strokes = strokes},
         {.form = Form::tones, .combine = Combine::intersect, .low = 0.25, .high = 0.75},
         {.form = Form::color, .color = {0.1, 0.2, 0.3}, .range = 0.4}});
    return {{step, parse_step("rotate:light=linear")}, Precision::full};
}

TEST_F(MaskRecipe, RecipesAndPresetsKeepEverySettingAndShape) {
    const Recipe recipe{.stack = stack_with_everything()};
    EXPECT_EQ(parse_recipe(format_recipe(recipe)), recipe);
    save_preset("Dusk", recipe.stack, path());
    EXPECT_EQ(find_preset("dusk", path()).stack, recipe.stack);
}

TEST_F(MaskRecipe, EachFormatHasItsOwnDefaults) {
    for (const int format : {1, 2, 3}) {
        const Stack stack =
            parse_recipe(R"({"warpshop": )" + QByteArray::number(format) + R"(, "steps": [{"filter": "pixelate",
            "mask": [{"shape": "brush", "strokes": [{"radius": 0.1, "points": [[0.5, 0.5]]}]}]}]})")
                .stack;
        EXPECT_EQ(stack.precision, format == 3 ? Precision::full : Precision::file);
        EXPECT_EQ(format_step(stack.steps.at(0)), format == 3 ? "pixelate" : "pixelate:size=16,brush=soft");
        EXPECT_TRUE(parse_recipe(format_recipe({.stack = stack})).stack == stack);
    }
}

TEST_F(MaskRecipe, AMalformedMaskIsRefusedByName) {
    const std::vector<std::pair<QByteArray, QStringList>> cases{
        {"3", {"step 1", "mask shape 1", "object"}},
        {"{}", {"\"shape\""}},
        {R"({"shape": "star"})", {"'star'", "ellipse"}},
        {R"({"shape": "gradient", "from": [0, 0]})", {"\"to\" is missing"}},
        {R"({"shape": "gradient", "from": [0, 0], "to": [0, 0]})", {"gradient", "different"}},
        {R"({"shape": "gradient", "from": [0], "to": [0, 1]})", {"\"from\"", "2 numbers"}},
        {R"({"shape": "gradient", "from": [0, 0], "to": [0, 1], "feather": 1})", {"unknown key 'feather'"}},
        {R"({"shape": "ellipse", "center": [0, 0], "radii": [0, 1]})", {"ellipse", "radii"}},
        {R"({"shape": "ellipse", "center": [1e9, 0], "radii": [1, 1]})", {"center"}},
        {R"({"shape": "brush"}, {"shape": "tones", "low": 0.8, "high": 0.2})", {"mask shape 2", "high"}},
        {R"({"shape": "tones", "low": "0", "high": 1})", {"\"low\" must be a number"}},
        {R"({"shape": "brush", "combine": "xor"})", {"'xor'", "intersect"}},
        {R"({"shape": "brush", "strokes": [{"points": [], "radius": 0.1}]})", {"stroke 1", "points"}},
        {R"({"shape": "brush", "strokes": [{"points": [[0, 0, 2]], "radius": 0.1}]})", {"pressure"}},
        {R"({"shape": "brush", "strokes": [{"points": [[1e300, 0]], "radius": 0.1}]})", {"points"}},
        {QByteArray(R"({"shape": "brush"},)").repeated(max_brushes + 1).chopped(1), {"at most 8 brush"}},
        {QByteArray("{},").repeated(max_shapes + 1).chopped(1), {"at most 256 shapes"}}};
    for (const auto& [shapes, words] : cases) {
        EXPECT_TRUE(mentions(refusal([&json = shapes] { parse_recipe(with_mask(json)); }), words))
            << shapes.toStdString();
    }
    EXPECT_TRUE(
        mentions(refusal([] { parse_recipe(with_mask(R"({"shape": "brush"})", "crop")); }), {"crop", "no mask"}));
}

TEST_F(MaskRecipe, AnHourOfPaintingIsKeptAndFarMoreIsRefused) {
    const auto painted = [](size_t count, size_t points) {
        Strokes strokes;
        while (strokes.size() < count)
            strokes = strokes.with({std::vector(points, StrokePoint{0.12345F, 0.54321F, 0.55F})});
        Recipe recipe{.stack = {{parse_step("box")}}};
        recipe.stack.steps[0].set_mask({{.form = Form::brush, .strokes = strokes}});
        return recipe;
    };
    const Recipe hour = painted(3600, 200);
    save_recipe(path("hour.json"), hour);
    EXPECT_TRUE(load_recipe(path("hour.json")) == hour);
    EXPECT_TRUE(
        mentions(refusal([&] { parse_recipe(format_recipe(painted(max_strokes + 1, 1))); }), {"100000 brush strokes"}));
}

}  // namespace
}  // namespace warpshop
