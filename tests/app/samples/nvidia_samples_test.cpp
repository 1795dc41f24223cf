// The expected pictures of NVIDIA's Sobel, box filter and texture samples, which are not part of this project.

#include <gtest/gtest.h>

#include "app/files/load.h"
#include "gpu/engine/engine.h"
#include "gpu/filters/registry.h"
#include "tests/support/gpu.h"
#include "tests/support/test_data.h"

namespace warpshop {
namespace {

struct Sample {
    const char* input;
    const char* step;
    const char* expected;
    /// In levels.
    int largest;
    double mean;
};

// NVIDIA's box filter truncates twice and samples half a pixel off; its turn is about a point half a pixel off centre.
constexpr auto samples =
    std::to_array<Sample>({{"sobel_input", "sobel", "sobel_expected", 0, 0},
                           {"box_input", "box:radius=14", "box14_expected", 6, 1},
                           {"rotate_input", "rotate:angle=28.64789,border=wrap", "rotate_expected", 255, 1.5}});

Picture load_sample(const std::string& name) {
    return load_picture(QString::fromStdString(test::test_data("reference/" + name + ".png")));
}

void expect_near(const ImageView& result, const ImageView& expected, const Sample& sample) {
    ASSERT_EQ(result.info, expected.info);
    const int colors = result.info.is_gray() ? 1 : 3;
    int largest = 0;
    double total = 0;
    for (int y = 0; y < result.info.height; ++y) {
        for (size_t index = 0; index < result.info.row_bytes(); ++index) {
            if (colors == 3 && index % 4 == 3) continue;
            const int apart = std::abs(result.row<uint8_t>(y)[index] - expected.row<uint8_t>(y)[index]);
            largest = std::max(largest, apart);
            total += apart;
        }
    }
    EXPECT_LE(largest, sample.largest);
    EXPECT_LE(total / static_cast<double>(result.info.pixels() * colors), sample.mean);
}

void expect_every_variant_near(DeviceChoice::Kind device) {
    Engine engine({.device = {device}});
    for (const Sample& sample : samples) {
        const Picture input = load_sample(sample.input);
        const Picture expected = load_sample(sample.expected);
        const Step step = parse_step(sample.step);
        int tried = 0;
        for (const Variant& variant : step.filter->variants) {
            if (variant.processor() != engine.backend().processor() || variant.id == "npp") continue;
            if (variant.refusal != nullptr && !variant.refusal(step, input.image.info()).empty()) continue;
            SCOPED_TRACE(step.filter->id + ':' + variant.id);
            const Image result = engine.apply(input.image, {{with_variant(step, variant.id)}});
            expect_near(result.view(), expected.image.view(), sample);
            ++tried;
        }
        EXPECT_GE(tried, 2) << sample.step;
    }
}

TEST(NvidiaSamples, AreReproduced) {
    WARPSHOP_NEED_TEST_DATA();
    expect_every_variant_near(DeviceChoice::Kind::cpu);
}

TEST(GpuNvidiaSamples, AreReproduced) {
    WARPSHOP_NEED_GPU();
    WARPSHOP_NEED_TEST_DATA();
    expect_every_variant_near(DeviceChoice::Kind::cuda);
}

}  // namespace
}  // namespace warpshop
