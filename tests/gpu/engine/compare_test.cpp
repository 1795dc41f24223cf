#include "gpu/core/compare.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

#include "gpu/core/error.h"
#include "gpu/core/image.h"

namespace warpshop {
namespace {

template <class T>
Image row_of(PixelFormat format, std::initializer_list<T> samples, bool has_alpha = false) {
    ImageInfo info{1, 1, format, has_alpha};
    info.width = static_cast<int>(samples.size()) / info.channels();
    Image image(info);
    std::memcpy(image.view().data, samples.begin(), info.bytes());
    return image;
}

TEST(Difference, CountsPixelsAndGivesThePsnr) {
    const Difference found = difference(row_of<uint8_t>(PixelFormat::gray8, {0, 10, 20, 30}).view(),
                                        row_of<uint8_t>(PixelFormat::gray8, {0, 13, 16, 30}).view());
    EXPECT_EQ(found.max_difference, 4);
    EXPECT_EQ(found.differing_pixels, 2U);
    EXPECT_NEAR(found.psnr_db, 10 * std::log10(255.0 * 255 / (25.0 / 4)), 1e-9);
}

TEST(Difference, SeesThroughFormats) {
    const Image gray = row_of<uint8_t>(PixelFormat::gray8, {51});
    EXPECT_TRUE(std::isinf(difference(gray.view(), row_of<float>(PixelFormat::gray32f, {0.2F}).view()).psnr_db));
    const Image deep = row_of<uint16_t>(PixelFormat::rgba16, {13107, 13107, 13109, 65535});
    EXPECT_EQ(difference(gray.view(), deep.view()).max_difference, 2);
    EXPECT_THROW(difference(gray.view(), row_of<uint8_t>(PixelFormat::gray8, {51, 51}).view()), Error);
}

TEST(Tolerance, HiddenColourCountsOnlyForExactFilters) {
    const Image result = row_of<uint8_t>(PixelFormat::rgba8, {200, 0, 0, 0}, true);
    const Image expected = row_of<uint8_t>(PixelFormat::rgba8, {0, 0, 0, 0}, true);
    EXPECT_TRUE(check_tolerance(result.view(), expected.view(), {1}).ok());
    EXPECT_EQ(check_tolerance(result.view(), expected.view(), {0}).problem,
              "pixel (0, 0) is (200, 0, 0, 0), not (0, 0, 0, 0)");
}

TEST(Tolerance, HoldsEveryPixelThatIsNotExempt) {
    const Image result = row_of<uint8_t>(PixelFormat::gray8, {9, 1, 2});
    const Image expected = row_of<uint8_t>(PixelFormat::gray8, {0, 0, 0});
    const auto first = [](int x, int /*y*/) { return x == 0; };
    EXPECT_FALSE(check_tolerance(result.view(), expected.view(), {2}).ok());
    EXPECT_FALSE(check_tolerance(result.view(), expected.view(), {.levels = 1, .exempt = first}).ok());
    EXPECT_EQ(check_tolerance(result.view(), expected.view(), {.levels = 2, .exempt = first}).max_difference, 2);
    EXPECT_FALSE(check_tolerance(result.view(), row_of<uint16_t>(PixelFormat::gray16, {9, 1, 2}).view(), {2}).ok());
}

TEST(Tolerance, FloatsAreHeldToTheirRangeAndNanToNan) {
    const auto agrees = [](std::initializer_list<float> result, std::initializer_list<float> expected) {
        return check_tolerance(row_of(PixelFormat::gray32f, result).view(),
                               row_of(PixelFormat::gray32f, expected).view(), {})
            .ok();
    };
    EXPECT_TRUE(agrees({0.500005F, NAN}, {0.5F, NAN}));
    EXPECT_FALSE(agrees({0.5001F, INFINITY}, {0.5F, INFINITY}));
    EXPECT_TRUE(agrees({0.5001F, 100}, {0.5F, 100}));
    EXPECT_FALSE(agrees({NAN}, {0.5F}));
    EXPECT_FALSE(agrees({0.5F}, {NAN}));
}

}  // namespace
}  // namespace warpshop
