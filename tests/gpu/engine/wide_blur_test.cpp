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

/// Black and white squares as wide as a window reaches, whose corners meet those of the windows. With alpha, all but
/// one square are clear except for a few gray dots, so that what little a dot's window holds decides its colour.
Image squares_and_dots(const ImageInfo& info, int side) {
    Image image = make_noise(info, 1);
    visit_kind(info, [&]<class K>(K) {
        for (int y = 0; y < info.height; ++y) {
            for (int x = 0; x < info.width; ++x) {
                const bool is_dot = K::has_alpha && x % side == 0 && y % side == 0;
                const bool is_clear = K::has_alpha && !is_dot && (x <= 2 * side || y <= 2 * side);
                const float gray = is_dot ? 0.5F : (x / side + y / side) % 2 == 0 ? 1 : 0;
                for (int plane = 0; plane < K::planes; ++plane) {
                    const float alpha = is_clear ? 0 : 1;
                    image.view().row<typename K::Pixel>(y)[x].c[plane] =
                        to_sample<typename K::Sample>((plane < 3 ? gray : alpha) * full_scale<typename K::Sample>);
                }
            }
        }
    });
    return image;
}

class WideBlur : public OnProcessor {
protected:
    void expect_right_whole_and_in_part(const Step& step, Image picture, const Rect& part) {
        const auto source = std::make_shared<const Image>(std::move(picture));
        const ImageInfo& info = source->info();
        SCOPED_TRACE(format_step(step) + " on " + kind_name(info));
        const Image whole = applied(*source, {step});
        EXPECT_TRUE(same_picture(whole, apply_on_cpu(*source, {with_variant(step, "reference")}), 1));

        Pipeline pipeline(engine().backend(), {});
        pipeline.load(source);
        Graph graph;
        const Image region =
            download_from(engine().backend(), pipeline.get(graph, engine().plan({{step}}, info), part).picture);
        EXPECT_EQ(difference(region.view(), part_of(whole.view(), Rect::of(info), part)).differing_pixels, 0U);
    }
};

TEST_P(WideBlur, KeepsItsToleranceAndItsBytesInARegionAtAnySigma) {
    std::mt19937 random(1);
    for (int round = 0; round < 12; ++round) {
        for (const ImageInfo& info : round % 2 == 0 ? every_kind(1501, 13) : every_kind(13, 1501)) {
            Step step = parse_step(round % 3 == 0 ? "unsharp:amount=2" : "gaussian");
            step.set("sigma", 5 * std::pow(40, (round + std::generate_canonical<double, 32>(random)) / 12));
            Image stripes = random_stripes(info, random);
            const int first = 650 + static_cast<int>(random() % 100);
            expect_right_whole_and_in_part(
                step, std::move(stripes),
                round % 2 == 0 ? Rect{first, 3, first + 70, 9} : Rect{3, first, 9, first + 70});
        }
    }
}

TEST_P(WideBlur, DoesSoAtTheCornersOfItsWindowsAndWhereLittleIsOpaque) {
    for (const char* text : {"unsharp:sigma=4,amount=10", "unsharp:sigma=16,amount=10", "unsharp:sigma=16.1,amount=10",
                             "gaussian:sigma=16.4", "unsharp:sigma=24.1,amount=10", "gaussian:sigma=33",
                             "unsharp:sigma=38", "unsharp:sigma=44,amount=10", "unsharp:sigma=80"}) {
        const Step step = parse_step(text);
        const int side = static_cast<int>(std::ceil(3 * step.number("sigma")));
        for (const ImageInfo& info : every_kind(3 * side + 1, 3 * side + 2)) {
            if (info.depth() == Depth::f32) continue;
            expect_right_whole_and_in_part(step, squares_and_dots(info, side),
                                           {2 * side - 5, 2 * side - 3, 2 * side + 9, 2 * side + 6});
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, WideBlur, testing::Values(Processor::cuda));

}  // namespace
}  // namespace warpshop::test
