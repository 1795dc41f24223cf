#include <gtest/gtest.h>

#include <set>

#include "gpu/core/error.h"
#include "gpu/core/image.h"
#include "gpu/filters/registry.h"

namespace warpshop::test {
namespace {

std::pair<int, int> size_after(const char* text, int width, int height) {
    const ImageInfo info = output_info(parse_step(text), {width, height}, default_max_pixels);
    return {info.width, info.height};
}

TEST(Declarations, AreComplete) {
    std::set<std::string> ids;
    for (const Filter& filter : built_in_filters()) {
        SCOPED_TRACE(filter.id);
        EXPECT_TRUE(ids.insert(filter.id).second);
        EXPECT_FALSE(filter.label.empty() || filter.help.empty());
        for (const Parameter& parameter : filter.parameters) {
            EXPECT_FALSE(parameter.label.empty() || parameter.help.empty()) << parameter.id;
            EXPECT_EQ(checked_value(parameter, parameter.default_value), parameter.default_value) << parameter.id;
        }
        for (const Variant& variant : filter.variants)
            EXPECT_FALSE(variant.help.empty() || variant.source.empty()) << variant.id;
        const auto code_of = [&](const char* id) {
            return *find_variant(filter, id).run.target<void (*)(const Job&)>();
        };
        EXPECT_NE(code_of("reference"), code_of("cpu"));
        EXPECT_EQ(find_variant(filter, "tuned").processor(), Processor::cuda);
        EXPECT_EQ(find_variant(filter, "tuned").refusal, nullptr);
        EXPECT_EQ(find_variant(filter, "cpu").refusal, nullptr);
    }
}

TEST(Declarations, GiveTheOutputSize) {
    EXPECT_EQ(size_after("rotate:angle=30,size=expand", 400, 300), std::pair(497, 460));
    EXPECT_EQ(size_after("rotate:angle=-270,size=expand", 400, 300), std::pair(300, 400));
    EXPECT_EQ(size_after("rotate:angle=90,size=crop", 400, 300), std::pair(300, 400));
    EXPECT_EQ(size_after("rotate:angle=45,size=crop", 100, 100), std::pair(70, 70));
    EXPECT_EQ(size_after("rotate:angle=10,size=crop", 400, 300), std::pair(363, 240));
    EXPECT_EQ(size_after("rotate:angle=30,size=crop", 100, 1000), std::pair(57, 100));
    EXPECT_EQ(size_after("resize:width=3", 2, 1), std::pair(3, 2));
    EXPECT_EQ(size_after("resize:height=1", 10, 1000), std::pair(1, 1));
    EXPECT_EQ(size_after("crop:x=390,height=500", 400, 300), std::pair(10, 300));
}

TEST(Declarations, ALensFillsItsFrameAndHasAWayBack) {
    for (const char* text : {"lens:distortion=1", "lens:distortion=-1", "lens:distortion=0.05"}) {
        const Step step = parse_step(text);
        const Warp warp = step.filter->warp(step, {3000, 2000});
        double least_margin = INFINITY;
        for (int index = 0; index <= 100; ++index) {
            for (const Point edge : {Point{30.0 * index, 0}, {0, 20.0 * index}}) {
                const Point place = warp(edge);
                least_margin = std::min({least_margin, place.x, place.y});
                EXPECT_NEAR(warp.back(place).x, edge.x, 1e-6);
            }
        }
        EXPECT_NEAR(least_margin, 0, 0.05) << text;
    }
}

TEST(Declarations, RefuseValuesThatDoNotFit) {
    EXPECT_THROW(size_after("crop:x=400", 400, 300), UsageError);
    EXPECT_THROW(size_after("levels:black=0.5,white=0.5", 400, 300), UsageError);
    EXPECT_THROW(size_after("resize:width=1000000", 400, 300), UsageError);
    EXPECT_THROW(size_after("resize:width=1000000", 1, 100000), UsageError);
    EXPECT_THROW(size_after("rotate:angle=45,size=expand", 1, 100000), UsageError);
}

TEST(Declarations, KeepGrayUnlessChannelsPart) {
    const ImageInfo gray{4, 4, PixelFormat::gray16};
    for (const char* text : {"exposure:stops=1", "curves", "color:hue=40", "sobel:color=channels", "rotate:angle=9"}) {
        EXPECT_EQ(output_info(parse_step(text), gray), gray) << text;
    }
    for (const char* text : {"exposure:tint=1", "curves:channel=red", "channels"}) {
        EXPECT_EQ(output_info(parse_step(text), gray), (ImageInfo{4, 4, PixelFormat::rgba16})) << text;
    }
    EXPECT_EQ(output_info(parse_step("rotate:border=transparent"), gray), (ImageInfo{4, 4, PixelFormat::rgba16, true}));
}

TEST(CpuVariants, StopWhenAsked) {
    const std::stop_source source;
    source.request_stop();
    const Image input = make_noise({300, 200}, 1);
    for (const Filter& filter : built_in_filters()) {
        const Step step(filter);
        const Image output(output_info(step, input.info()));
        for (const Variant& variant : filter.variants) {
            if (variant.processor() != Processor::cpu) continue;
            EXPECT_THROW(variant.run({input.view(), output.view(), step, nullptr, source.get_token()}), Cancelled)
                << filter.id << " " << variant.id;
        }
    }
}

}  // namespace
}  // namespace warpshop::test
