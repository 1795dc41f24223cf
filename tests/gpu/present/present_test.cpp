#include "gpu/cpu/backend.h"
#include "gpu/present/screen_pixel.h"
#include "tests/support/gpu.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

using present::ScreenPixel;
using Rgb = std::array<int, 3>;

constexpr Rgb backdrop{backdrop_level, backdrop_level, backdrop_level};

template <class Paint>
Image painted(int width, int height, const Paint& paint, bool has_alpha = false) {
    Image image({width, height, PixelFormat::rgba8, has_alpha});
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) image.view().row<ScreenPixel>(y)[x] = paint(x, y);
    }
    return image;
}

ScreenPixel gray(int level) {
    const auto sample = static_cast<uint8_t>(level);
    return {{sample, sample, sample, 255}};
}

Image flat(int width, int height, int level) {
    return painted(width, height, [&](int, int) { return gray(level); });
}

Rgb at(const Image& screen, int x, int y) {
    const ScreenPixel pixel = screen.view().row<ScreenPixel>(y)[x];
    return {pixel.c[0], pixel.c[1], pixel.c[2]};
}

Composition arrange(View view, const ImageView& left, const ImageView& right,
                    std::shared_ptr<const ColorTable> colors = {}) {
    view = resolve_fit(view, right.info.width, right.info.height);
    return {view,
            {left, place_picture(view, left.info, 0)},
            {right, place_picture(view, right.info, 1)},
            std::move(colors)};
}

Image draw_with(Presenter& presenter, const Composition& composition) {
    Image screen({composition.view.width, composition.view.height});
    presenter.draw(composition, screen);
    return screen;
}

/// Red becomes green, green blue, and blue one minus red.
std::shared_ptr<const ColorTable> turned_colors() {
    ColorTable table{5, {}};
    const auto level = [](int index) { return static_cast<float>(index % 5) / 4; };
    for (int point = 0; point < 125; ++point)
        table.rgb.insert(table.rgb.end(), {1 - level(point / 25), level(point), level(point / 5)});
    return std::make_shared<const ColorTable>(table);
}

std::vector<ImageInfo> every_kind(int width, int height) {
    std::vector<ImageInfo> infos;
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
        infos.push_back({width, height, gray_format(depth)});
        infos.push_back({width, height, rgba_format(depth)});
        infos.push_back({width, height, rgba_format(depth), true});
    }
    return infos;
}

std::vector<View> awkward_views() {
    std::vector<View> views;
    for (const auto mode : {CompareMode::off, CompareMode::side_by_side, CompareMode::wipe, CompareMode::difference}) {
        views.push_back({.width = 131, .height = 77, .compare = mode, .difference_gain = 1});
        for (const double zoom : {0.013, 0.5, 0.77, 1.0, 2.6}) {
            views.push_back({131, 77, false, zoom, 0.9, 0.1, mode, 0.3, 1});
        }
    }
    return views;
}

class Present : public testing::Test {
protected:
    Image draw(const View& view, const Image& left, const Image& right) {
        return draw_with(*presenter, arrange(view, left.view(), right.view()));
    }
    Image draw(const View& view, const Image& picture) { return draw(view, picture, picture); }

    std::unique_ptr<Backend> cpu = cpu::open_backend();
    std::unique_ptr<Presenter> presenter = make_presenter(*cpu);
};

TEST_F(Present, FullSizeIsOneToOne) {
    const Image picture = make_noise({33, 21}, 1);
    EXPECT_TRUE(same_picture(draw({33, 21}, picture), picture));
    const Image roomy = draw({36, 22}, picture);
    EXPECT_EQ(at(roomy, 1, 1), backdrop);
    EXPECT_EQ(at(roomy, 2, 1), at(picture, 0, 0));
    EXPECT_EQ(at(roomy, 34, 21), at(picture, 32, 20));
}

TEST_F(Present, ZoomingInRepeatsAndZoomingOutAverages) {
    const Image picture = painted(3, 3, [](int x, int) { return gray(90 * x); });
    const Image large = draw({9, 9, false, 3}, picture);
    for (int x = 0; x < 9; ++x) EXPECT_EQ(at(large, x, 4)[0], 90 * (x / 3));
    const Image small = draw({2, 2}, picture);
    EXPECT_EQ(at(small, 0, 0)[0], 30);
    EXPECT_EQ(at(small, 1, 1)[0], 150);
}

TEST_F(Present, SobelOfThinStripesIsBrightAtAQuarter) {
    const Image stripes = painted(256, 64, [](int x, int) { return gray(x / 2 % 2 * 255); });
    EXPECT_EQ(at(draw({64, 16}, apply_on_cpu(stripes, stack_of({"sobel"}))), 30, 8), (Rgb{255, 255, 255}));
}

TEST_F(Present, TheEndOfAVeryWidePictureCanBeSeen) {
    const Image wide = painted(40000, 2, [](int x, int) {
        return x == 39999 ? ScreenPixel{{255, 0, 0, 255}} : gray(200);
    });
    EXPECT_EQ(at(draw({100, 11}, wide), 50, 5), (Rgb{200, 200, 200}));
    EXPECT_EQ(at(draw({100, 10, false, 1, 1}, wide), 49, 5), (Rgb{255, 0, 0}));
}

TEST_F(Present, HiddenColourDoesNotShowAndTheCheckerboardDoes) {
    const auto paint = [](int x, int) { return x >= 32 && x % 2 == 0 ? gray(255) : ScreenPixel{{255, 0, 0, 0}}; };
    const Image screen = draw({32, 16}, painted(64, 32, paint, true));
    EXPECT_EQ(at(screen, 0, 0), (Rgb{153, 153, 153}));
    EXPECT_EQ(at(screen, 8, 0), (Rgb{102, 102, 102}));
    EXPECT_EQ(at(screen, 16, 0), (Rgb{204, 204, 204}));
}

TEST_F(Present, WildFloatsAreClampedBeforeTheyAreAveraged) {
    const Image picture({2, 2, PixelFormat::gray32f});
    std::ranges::copy(std::array{NAN, INFINITY, -5.F, 0.F}, picture.view().row<float>(0));
    EXPECT_EQ(at(draw({1, 1}, picture), 0, 0)[0], 64);
}

TEST_F(Present, ColoursGoThroughTheTable) {
    const Image picture = painted(1, 1, [](int, int) { return ScreenPixel{{255, 100, 20, 255}}; });
    const Image screen = draw_with(*presenter, arrange({1, 1}, picture.view(), picture.view(), turned_colors()));
    EXPECT_EQ(at(screen, 0, 0), (Rgb{235, 255, 100}));
}

TEST_F(Present, ComparesSideBySideAndByWipe) {
    const Image left = flat(100, 100, 10);
    const Image right = flat(100, 100, 200);
    const Image pair = draw({.width = 42, .height = 20, .compare = CompareMode::side_by_side}, left, right);
    for (int x = 0; x < 42; ++x) EXPECT_EQ(at(pair, x, 0)[0], x < 20 ? 10 : x < 22 ? backdrop_level : 200) << x;
    const Image wiped = draw({.width = 20, .height = 20, .compare = CompareMode::wipe, .wipe = 0.25}, left, right);
    for (int x = 0; x < 20; ++x) EXPECT_EQ(at(wiped, x, 0)[0], x < 5 ? 10 : 200) << x;
}

TEST_F(Present, OneWrongPixelShowsInTheDifferenceAtAnyZoom) {
    const Image wrong = painted(100, 100, [](int x, int y) { return gray(x == 30 && y == 70 ? 53 : 50); });
    const Image screen =
        draw({.width = 10, .height = 10, .compare = CompareMode::difference}, flat(100, 100, 50), wrong);
    EXPECT_TRUE(same_picture(screen, painted(10, 10, [](int x, int y) { return gray(x == 3 && y == 7 ? 48 : 0); })));
}

TEST_F(Present, TheCpusRowsMatchTheKernelsPixels) {
    const auto colors = turned_colors();
    for (const ImageInfo& info : every_kind(301, 157)) {
        const Image left = make_noise({97, 211}, 1);
        const Image right = make_noise(info, 2);
        for (const View& view : awkward_views()) {
            const Composition composition = arrange(view, left.view(), right.view(), colors);
            const present::Plan plan = present::make_plan(composition, colors->rgb.data());
            const Image expected =
                painted(view.width, view.height, [&](int x, int y) { return present::screen_pixel(plan, x, y); });
            ASSERT_TRUE(same_picture(draw_with(*presenter, composition), expected, 1))
                << format_name(info.format) << " at " << view.zoom;
        }
    }
}

TEST_F(Present, TheHistogramCountsVisiblePixelsAtEveryDepth) {
    const std::array<ScreenPixel, 4> pixels{{{{0, 7, 9, 255}}, {{255, 7, 9, 1}}, {{3, 7, 9, 255}}, {{0, 255, 0, 0}}}};
    const Image picture = painted(
        4, 50, [&](int x, int) { return pixels.at(x); }, true);
    Histogram expected{.clipped_low = 50, .clipped_high = 50};
    expected.counts[0][0] = expected.counts[0][3] = expected.counts[0][255] = 50;
    expected.counts[1][7] = expected.counts[2][9] = 150;
    for (const char* depth : {"depth:bits=8", "depth:bits=16", "depth:bits=32"}) {
        EXPECT_EQ(presenter->histogram(apply_on_cpu(picture, stack_of({depth})).view(), {}), expected) << depth;
    }
    const Histogram of_gray = presenter->histogram(apply_on_cpu(flat(5, 3, 80), stack_of({"grayscale"})).view(), {});
    for (const auto& channel : of_gray.counts) EXPECT_EQ(channel[80], 15U);
}

class GpuPresent : public Present {
protected:
    void SetUp() override {
        WARPSHOP_NEED_GPU();
        device = cuda::open_backend(0);
        on_device = make_presenter(*device);
    }

    ImageView upload(const Image& image) {
        const size_t pitch = device->pitch(image.info());
        const ImageView resident{buffers.emplace_back(device->allocate(pitch * image.info().height)).get(), pitch,
                                 image.info()};
        device->upload(image.view(), resident);
        return resident;
    }

    std::unique_ptr<Backend> device;
    std::unique_ptr<Presenter> on_device;
    std::vector<Buffer> buffers;
};

TEST_F(GpuPresent, DrawsWhatTheCpuDraws) {
    for (const ImageInfo& info : every_kind(301, 157)) {
        const Image left = make_noise(info.is_gray() ? ImageInfo{97, 211} : ImageInfo{301, 157}, 1);
        const Image right = make_noise(info, 2);
        const std::array resident{upload(left), upload(right)};
        for (const auto& colors : {turned_colors(), {}}) {
            for (const View& view : awkward_views()) {
                // The two sum in another order, which a one-to-one view does not depend on.
                const bool exact = !view.fit && view.zoom >= 1 && !colors && info == left.info();
                ASSERT_TRUE(same_picture(draw_with(*on_device, arrange(view, resident[0], resident[1], colors)),
                                         draw_with(*presenter, arrange(view, left.view(), right.view(), colors)),
                                         exact ? 0 : 1))
                    << format_name(info.format) << " at " << view.zoom << " in mode " << static_cast<int>(view.compare);
            }
        }
    }
}

TEST_F(GpuPresent, CountsWhatTheCpuCounts) {
    for (const auto& [width, height] : {std::pair(1, 1), {1031, 133}, {3, 700}}) {
        const Image other = make_noise({width, height}, 1);
        const ImageView resident_other = upload(other);
        for (const ImageInfo& info : every_kind(width, height)) {
            const Image picture = make_noise(info, 2);
            const ImageView resident = upload(picture);
            for (const ValueRange range : {ValueRange(), {0.25F, 0.75F}}) {
                EXPECT_EQ(on_device->histogram(resident, range), presenter->histogram(picture.view(), range));
            }
            const Extent extent = on_device->extent(resident);
            const Extent on_host = presenter->extent(picture.view());
            EXPECT_EQ(std::tuple(extent.least, extent.most, extent.count),
                      std::tuple(on_host.least, on_host.most, on_host.count));
            EXPECT_NEAR(extent.sum, on_host.sum, 1e-5 * on_host.sum);
            EXPECT_EQ(on_device->difference(resident, resident).differing_pixels, 0U);
            const Difference found = on_device->difference(resident, resident_other);
            const Difference expected = difference(picture.view(), other.view());
            EXPECT_EQ(found.max_difference, expected.max_difference);
            EXPECT_EQ(found.differing_pixels, expected.differing_pixels);
            EXPECT_NEAR(found.psnr_db, expected.psnr_db, 1e-4);
        }
    }
}

TEST_F(GpuPresent, ABufferThatCannotBeSharedLeavesTheDeviceWorking) {
    EXPECT_THROW(on_device->share(1), InteropError);
    const Image picture = make_noise({33, 21}, 1);
    const ImageView resident = upload(picture);
    EXPECT_TRUE(same_picture(draw_with(*on_device, arrange({33, 21}, resident, resident)), picture));
}

}  // namespace
}  // namespace warpshop::test
