#include <gtest/gtest.h>

#include "app/files/load.h"
#include "gpu/core/pixel_difference.h"
#include "tests/support/stacks.h"
#include "tests/support/test_data.h"

namespace warpshop::test {
namespace {

/// The dark gaps that are at least 30 rows tall, as those between pickets are.
int gaps_across(const Image& image, int left, int right, int top) {
    int gaps = 0;
    bool was_dark = false;
    for (int x = left; x < right; ++x) {
        float sum = 0;
        for (int y = top; y < top + 30; ++y) sum += read_levels(image.view(), x, y).c[1];
        const bool is_dark = sum / 30 < 140;
        gaps += is_dark && !was_dark ? 1 : 0;
        was_dark = is_dark;
    }
    return gaps;
}

TEST(Remove, TheLifeRingGoesAndTheFenceGoesOn) {
    WARPSHOP_NEED_TEST_DATA();
    const Image photograph = load_picture(QString::fromStdString(test_data("images/kodak/kodim19.png"))).image;
    Step step = parse_step("remove");
    step.set_mask({{.form = Form::rectangle, .from = {52 / 512.0, 474 / 768.0}, .to = {152 / 512.0, 587 / 768.0}}});
    const Image result = apply_on_cpu(photograph, {step});
    // The pickets stand 14 pixels apart to the left of it, and 10 to the right.
    EXPECT_NEAR(gaps_across(result, 52, 152, 525), 8.5, 1.5);
    EXPECT_LT(gaps_across(photograph, 52, 152, 525), 7);
    for (int y = 474; y < 587; ++y) {
        for (int x = 52; x < 152; ++x) {
            const Levels pixel = read_levels(result.view(), x, y);
            ASSERT_LT(pixel.c[0] - pixel.c[1], 100) << "red at " << x << ", " << y;
        }
    }
}

}  // namespace
}  // namespace warpshop::test
