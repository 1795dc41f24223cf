// The conformance suite meets only the best instruction set of the machine that runs it. These are the others.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "gpu/core/compare.h"
#include "gpu/core/image.h"
#include "gpu/filters/registry.h"

namespace warpshop::test {
namespace {

Image result_of(const char* variant, const Step& step, const Image& input) {
    Image output(output_info(step, input.info()));
    find_variant(*step.filter, variant).run({input.view(), output.view(), step});
    return output;
}

class InstructionSets : public testing::Test {
protected:
    void TearDown() override { hwy::DisableTargets(0); }

    static void check(const char* text, const ImageInfo& info) {
        const Step step = parse_step(text);
        const Image input = make_noise(info, 1);
        const Image expected = result_of("reference", step, input);
        const Tolerance tolerance = tolerance_of(step, find_variant(*step.filter, "cpu"), info);
        // A lower bit is a better instruction set.
        for (const int64_t best : {HWY_AVX3, HWY_AVX2, HWY_EMU128}) {
            hwy::DisableTargets(best - 1);
            EXPECT_EQ(check_tolerance(result_of("cpu", step, input).view(), expected.view(), tolerance).problem, "")
                << text << " on " << format_name(info.format) << " with " << hwy::TargetName(best);
        }
    }
};

TEST_F(InstructionSets, EachGivesTheReferencesResult) {
    for (const char* step : {"box:radius=3", "sobel", "sobel:scale=0.3", "rotate:angle=20,interpolation=bicubic",
                             "grayscale", "gain:scale=1.3", "gaussian:sigma=0.1", "gaussian", "gaussian:sigma=8",
                             "unsharp", "median", "median:radius=2", "median:radius=3", "bilateral:radius=1",
                             "color:hue=40", "resize:width=30", "resize:width=90,filter=bilinear"}) {
        for (const ImageInfo& info : {ImageInfo{67, 19, PixelFormat::gray8},
                                      {67, 19, PixelFormat::rgba8},
                                      {67, 19, PixelFormat::rgba16, true},
                                      {67, 19, PixelFormat::gray32f}}) {
            check(step, info);
        }
    }
    // Large enough for tiles that lie wholly inside the source, and wholly outside.
    check("rotate:angle=40,size=expand", {400, 300, PixelFormat::rgba8});
}

TEST(FixedPointGaussian, LeavesEveryFlatLevelAsItIs) {
    for (int tenths = 1; tenths <= 80; ++tenths) {
        Step step = parse_step("gaussian");
        step.set("sigma", tenths / 10.0);
        const Image flat({1, 1, PixelFormat::gray8});
        for (int level = 0; level < 256; ++level) {
            *flat.view().row<uint8_t>(0) = level;
            ASSERT_EQ(*result_of("cpu", step, flat).view().row<uint8_t>(0), level) << format_step(step);
        }
    }
}

}  // namespace
}  // namespace warpshop::test
