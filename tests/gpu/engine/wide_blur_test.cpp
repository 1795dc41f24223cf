// A GPU's wide blurs, on pictures long enough for whole windows, and with the hardest edges and stripes.

#include <random>

#include "gpu/core/pixel.h"
#include "tests/support/processors.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

/// Black and white stripes across the longer side, from a pixel wide to hundreds. Alpha has stripes of its own.
Image random_stripes(const ImageInfo& info, std::mt19937& random) {
    Image image = make_noise(info, 1);
    visit_kind(info, [&]<class K>(K) {
        for (int plane = 0; plane < K::planes; ++plane) {
            unsigned period = 1;
            for (int along = 0; along < std::max(info.width, info.height); ++along) {
                if (along % 150 == 0) period = 1 + random() % (2U << random() % 9);
                for (int across = 0; across < std::min(info.width, info.height); ++across) {
                    const auto [x, y] = info.width > info.height ? std::pair(along, across) : std::pair(across, along);
                    image.view().row<typename K::Pixel>(y)[x].c[plane] =
                        to_sample<typename K::Sample>(along / period % 2 == 0 ? info.full_scale() : 0);
                }
            }
        }
    });
    return image;
}

using WideBlur = OnProcessor;

TEST_P(WideBlur, KeepsItsToleranceAndItsBytesInARegionAtAnySigma) {
    std::mt19937 random(1);
    for (int round = 0; round < 12; ++round) {
        for (const ImageInfo& info : round % 2 == 0 ? every_kind(1501, 13) : every_kind(13, 1501)) {
            Step step = parse_step(round % 3 == 0 ? "unsharp:amount=2" : "gaussian");
            step.set("sigma", 5 * std::pow(40, (round + std::generate_canonical<double, 32>(random)) / 12));
            SCOPED_TRACE(format_step(step) + " on " + kind_name(info));
            const auto source = std::make_shared<const Image>(random_stripes(info, random));
            const Image whole = applied(*source, {step});
            EXPECT_TRUE(same_picture(whole, apply_on_cpu(*source, {with_variant(step, "reference")}), 1));

            const int first = 650 + static_cast<int>(random() % 100);
            const Rect part = round % 2 == 0 ? Rect{first, 3, first + 70, 9} : Rect{3, first, 9, first + 70};
            Pipeline pipeline(engine().backend(), {});
            pipeline.load(source);
            Graph graph;
            const Image region =
                download_from(engine().backend(), pipeline.get(graph, engine().plan({{step}}, info), part).picture);
            EXPECT_EQ(difference(region.view(), part_of(whole.view(), Rect::of(info), part)).differing_pixels, 0U);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, WideBlur, testing::Values(Processor::cuda));

}  // namespace
}  // namespace warpshop::test
