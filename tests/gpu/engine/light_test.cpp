// Values that only floats hold: light above white, and light with no alpha.

#include "gpu/core/pixel_difference.h"
#include "tests/support/processors.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

class SceneLight : public OnProcessor {};

TEST_P(SceneLight, ThatCoversNothingOutlastsEveryMixingOfPixels) {
    const Image flame({200, 120, PixelFormat::rgba32f, true, {linear_gamma}});
    const std::array<float, 3> light{2, 1, 0.25F};
    for (size_t index = 0; index < flame.info().pixels(); ++index) {
        const float alpha = index % 200 < 40 ? 1 : least_alpha / 64;
        std::ranges::copy(std::array{light[0] / alpha, light[1] / alpha, light[2] / alpha, alpha},
                          flame.view().row<float>(0) + 4 * index);
    }
    for (const char* step :
         {"resize:width=90", "resize:width=330", "rotate:angle=3,interpolation=bicubic,size=crop", "box:radius=2",
          "box:radius=30", "gaussian:sigma=2", "gaussian:sigma=20", "pixelate:size=7"}) {
        const Image result = applied(flame, stack_of({step}));
        for (int x = 0; x < result.info().width; ++x) {
            const Levels pixel = read_levels(result.view(), x, result.info().height / 2);
            for (int channel = 0; channel < 3; ++channel)
                ASSERT_NEAR(pixel.c[channel] * pixel.c[3], light.at(channel), 0.002) << step << " at " << x;
        }
    }
}

TEST_P(SceneLight, AboveWhitePassesThroughACurve) {
    const Image source = make_noise({67, 43}, 1);
    const Image result =
        engine().apply(source, {stack_of({"exposure:stops=1", "curves", "exposure:stops=-1"}), Precision::full});
    EXPECT_TRUE(same_picture(result, source));
}

WARPSHOP_ON_BOTH_PROCESSORS(SceneLight);

}  // namespace
}  // namespace warpshop::test
