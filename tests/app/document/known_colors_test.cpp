#include "app/document/mask_picking.h"
#include "app/files/load.h"
#include "app/files/profile.h"
#include "app/files/save.h"
#include "app/recipe/recipe.h"
#include "gpu/core/pixel_difference.h"
#include "tests/app/scratch_test.h"
#include "tests/support/stacks.h"

namespace warpshop {
namespace {

using Srgb = std::array<float, 3>;

/// Little CMS converts into and out of each profile, so that the engine's own conversions are judged from outside.
class KnownColors : public ScratchTest, public testing::WithParamInterface<int> {
protected:
    static QByteArray profile() {
        ColorStatement linear = wide_colors();
        linear.curve = ColorStatement::Gamma{1};
        const std::array profiles{QByteArray(), profile_of(colors_of_codes(12, 13)), adobe_rgb_profile(),
                                  profile_of(wide_colors()), profile_of(linear)};
        return profiles.at(GetParam());
    }

    Image opened(const Srgb& color) {
        const Image image({1, 1, PixelFormat::rgba16});
        auto* const pixel = image.view().row<uint16_t>(0);
        const Srgb fractions{color[0] / 255, color[1] / 255, color[2] / 255};
        ColorTransform(open_profile({}), TYPE_RGB_FLT, open_profile(profile()), TYPE_RGB_16)
            .convert(fractions.data(), pixel, 1);
        pixel[3] = UINT16_MAX;
        save_picture(path("one.tif"), image.view(), {.profile = profile()});
        return load_picture(path("one.tif")).image;
    }

    testing::AssertionResult gives(const Srgb& color, const std::vector<Step>& steps, const Srgb& expected) {
        const Image result = test::apply_on_cpu(opened(color), steps);
        Levels pixel = read_levels(result.view(), 0, 0);
        for (float& level : pixel.c) level /= result.info().full_scale();
        Srgb shown{};
        ColorTransform(open_profile(profile()), TYPE_RGB_FLT, open_profile({}), TYPE_RGB_FLT)
            .convert(pixel.c, shown.data(), 1);
        for (float& level : shown) level *= 255;
        if (std::ranges::equal(shown, expected, [](float one, float other) { return std::abs(one - other) < 0.5F; }))
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << testing::PrintToString(shown);
    }

    static constexpr Srgb brick{200, 50, 20};
    static constexpr Srgb black{};
};

TEST_P(KnownColors, ATypedColourIsSrgb) { EXPECT_TRUE(gives(black, test::stack_of({"fill:color=#c83214"}), brick)); }

TEST_P(KnownColors, LumaIsThatOfTheSrgbColour) {
    EXPECT_TRUE(gives(brick, test::stack_of({"grayscale"}), {91.43F, 91.43F, 91.43F}));
    const Image gray = test::apply_on_cpu(opened(brick), test::stack_of({"grayscale"}));
    const double level = read_levels(gray.view(), 0, 0).c[0] / 65535.0;
    for (const auto& [factor, shown] : {std::pair{0.99, 255.F}, {1.01, 0.F}})
        EXPECT_TRUE(
            gives(brick, {parse_step("threshold:level=" + format_value(level * factor))}, {shown, shown, shown}));
}

TEST_P(KnownColors, APickedColourIsSrgbAndSelectsItself) {
    const Image picture = opened(brick);
    Shape color = picked_shape(Form::color, picture.view(), ColorSpace::managed);
    for (size_t c = 0; c < 3; ++c) EXPECT_NEAR(color.color.at(c), brick.at(c) / 255, 0.002);
    const Shape tones = picked_shape(Form::tones, picture.view(), ColorSpace::managed);
    EXPECT_NEAR((tones.low + tones.high) / 2, 0.313, 0.002);

    color.range = 0.005;
    color.feather = 0;
    for (const Shape& shape : {color, Shape{.form = Form::tones, .low = 0.308, .high = 0.318}}) {
        Step fill = parse_step("fill");
        fill.set_mask({shape});
        EXPECT_TRUE(gives(brick, {fill}, black));
        EXPECT_TRUE(gives({200, 56, 20}, {fill}, {200, 56, 20}));
    }
}

TEST_P(KnownColors, AnOldRecipeKeepsToTheStoredValues) {
    const Image picture = opened(brick);
    const Levels stored = read_levels(picture.view(), 0, 0);
    const Stack old = parse_recipe(R"({"warpshop": 2, "steps": [{"filter": "grayscale"}]})").stack;
    EXPECT_NEAR(read_levels(test::apply_on_cpu(picture, old.steps).view(), 0, 0).c[0],
                0.299 * stored.c[0] + 0.587 * stored.c[1] + 0.114 * stored.c[2], 0.51);

    Stack masked = parse_recipe(R"({"warpshop": 2, "steps": [{"filter": "gain", "parameters": {"scale": 0},
        "mask": [{"shape": "color", "color": [0, 0, 0], "range": 0.001}]}]})")
                       .stack;
    for (size_t c = 0; c < 3; ++c) masked.steps[0].mask[0].color.at(c) = stored.c[c] / 65535;
    EXPECT_TRUE(gives(brick, masked.steps, black));
}

INSTANTIATE_TEST_SUITE_P(SrgbP3AdobeWideAndLinear, KnownColors, testing::Range(0, 5));

}  // namespace
}  // namespace warpshop
