// What the photographer's filters are for, beyond agreeing with their formulas.

#include <gtest/gtest.h>

#include <random>

#include "app/files/load.h"
#include "gpu/core/error.h"
#include "gpu/filters/common/portable.h"
#include "tests/support/stacks.h"
#include "tests/support/test_data.h"

namespace warpshop::test {
namespace {

template <class Paint>
Image picture_of(const ImageInfo& info, const Paint& paint) {
    Image image(info);
    for (int y = 0; y < info.height; ++y) {
        for (int x = 0; x < info.width; ++x) filters::write_levels(image.view(), x, y, paint(x, y));
    }
    return image;
}

Levels gray_level(float level) { return {{level, level, level, 255}}; }
Levels level_at(const Image& image, int x, int y) { return read_levels(image.view(), x, y); }

TEST(PhotoTools, ToneLeavesBothSidesOfAHardEdgeFlat) {
    for (const auto& [dark, bright] : {std::pair(20.F, 230.F), {40.F, 200.F}, {60.F, 160.F}}) {
        const Image edge = picture_of(
            {600, 400}, [&, dark = dark, bright = bright](int x, int) { return gray_level(x < 293 ? dark : bright); });
        for (const char* step : {"tone:shadows=1", "tone:highlights=-1", "tone:clarity=1"}) {
            const Image result = apply_on_cpu(edge, stack_of({step}));
            for (int x = 0; x < 600; ++x)
                ASSERT_NEAR(level_at(result, x, 200).c[0], level_at(result, x < 293 ? 0 : 599, 200).c[0], 10)
                    << step << " at " << x;
        }
        EXPECT_GT(level_at(apply_on_cpu(edge, stack_of({"tone:shadows=1"})), 0, 0).c[0], dark * 1.5);
        EXPECT_LT(level_at(apply_on_cpu(edge, stack_of({"tone:highlights=-1"})), 599, 0).c[0], bright * 0.96);
    }
}

TEST(PhotoTools, DenoiseBeatsTheBilateralFilterOnAPhotograph) {
    WARPSHOP_NEED_TEST_DATA();
    const Image clean = load_picture(QString::fromStdString(test_data("images/photos/coffee.png"))).image;
    std::mt19937 random(1);
    std::normal_distribution<float> noise(0, 15);
    const Image noisy = picture_of(clean.info(), [&](int x, int y) {
        Levels pixel = level_at(clean, x, y);
        for (int c = 0; c < 3; ++c) pixel.c[c] += noise(random);
        return pixel;
    });
    const double psnr = difference(apply_on_cpu(noisy, stack_of({"denoise"})).view(), clean.view()).psnr_db;
    RecordProperty("psnr_db", std::to_string(psnr));
    EXPECT_GE(psnr, 32.1);
    EXPECT_TRUE(same_picture(apply_on_cpu(noisy, stack_of({"denoise:strength=0"})), noisy));
}

TEST(PhotoTools, HealCoversASpotWhereverEarlierStepsHavePutIt) {
    const auto sky = [](int x, int y) { return gray_level(60 + static_cast<float>(x + y) / 4); };
    const Image clean = picture_of({300, 200}, sky);
    const Image dusty = picture_of(
        {300, 200}, [&](int x, int y) { return std::hypot(x - 90, y - 140) < 5 ? gray_level(0) : sky(x, y); });
    for (const char* before : {"gain", "flip", "crop:x=40,y=30", "rotate:angle=20,size=crop", "resize:width=450"}) {
        for (const char* heal : {"heal:spots=0.3/0.7/0.03", "heal:spots=0.3/0.7/0.03/0.6/0.4"}) {
            EXPECT_TRUE(
                same_picture(apply_on_cpu(dusty, stack_of({before, heal})), apply_on_cpu(clean, stack_of({before})), 2))
                << before << ' ' << heal;
        }
    }
}

TEST(PhotoTools, VibranceActsMostOnDullColours) {
    const auto gain_of = [](const Levels& color) {
        const Levels vivid = level_at(
            apply_on_cpu(picture_of({1, 1}, [&](int, int) { return color; }), stack_of({"color:vibrance=1"})), 0, 0);
        return (vivid.c[0] - vivid.c[2]) / (color.c[0] - color.c[2]);
    };
    EXPECT_GT(gain_of({{140, 130, 120, 255}}), 1.7);
    EXPECT_LT(gain_of({{200, 60, 30, 255}}), 1.1);
}

TEST(PhotoTools, MalformedSpotsAndColoursAreRefused) {
    for (const char* text :
         {"heal:spots=0.5/0.5", "heal:spots=0.5/0.5/0", "heal:spots=0.5/0.5/0.1/0.2", "heal:spots=a/b/c",
          "heal:spots=1e9/0/0.1", "fill:color=red", "fill:color=#12345", "fill:color=#12345g", "fill:color=#-12345"}) {
        EXPECT_THROW(parse_step(text), UsageError) << text;
    }
    EXPECT_EQ(format_step(parse_step("fill:color=#FF8000")), "fill:color=#ff8000");
}

}  // namespace
}  // namespace warpshop::test
