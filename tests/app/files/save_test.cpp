#include <QDir>
#include <QImage>

#include "app/files/qt_image.h"
#include "gpu/core/error.h"
#include "tests/app/files/support.h"

namespace warpshop::test {
namespace {

using Saving = FileTest;

std::vector<ImageInfo> every_kind(int width, int height) {
    std::vector<ImageInfo> kinds;
    for (const PixelFormat format : {gray8, gray16, gray32f, rgba8, rgba16, rgba32f}) {
        kinds.push_back({width, height, format, false});
        if (!kinds.back().is_gray()) kinds.push_back({width, height, format, true});
    }
    return kinds;
}

TEST_F(Saving, LosslessFormatsKeepAllThatTheyCanHold) {
    for (const auto& [name, kinds_held] : {std::pair{"a.png", 6}, {"a.tif", 9}, {"a.bmp", 3}, {"a.pnm", 4}}) {
        for (const int width : {1, 3, 5, 31, 257}) {
            int held = 0;
            for (const ImageInfo& info : every_kind(width, 19)) {
                if (!save_losses(name, info, {}).isEmpty()) continue;
                ++held;
                SCOPED_TRACE(name + (' ' + std::string(format_name(info.format))) + " width " + std::to_string(width));
                const Image image = make_noise(info, width);
                if (info.has_alpha) std::memset(image.view().data + 3 * info.sample_bytes(), 0, info.sample_bytes());
                const Image reopened = load_picture(save(name, image)).image;
                EXPECT_EQ(reopened.info(), info);
                EXPECT_EQ(samples_of(reopened), samples_of(image));
                if (width == 31) {
                    EXPECT_LT(level_difference(decode_with_magick(path(name)), image), 0.005);
                }
            }
            EXPECT_EQ(held, kinds_held) << name;
        }
    }
}

TEST_F(Saving, FloatsAreNotClamped) {
    const Image image = image_of({1, 2, rgba32f, true}, {-0.5, 1e6, 1e-30, 0.25, 2, 3, 4, 0});
    EXPECT_EQ(samples_of(load_picture(save("a.tif", image)).image), samples_of(image));
}

TEST_F(Saving, LosslessWebpKeepsVisiblePixels) {
    for (const Image& image : {make_noise({33, 9, rgba8}, 1), make_noise({33, 9, gray8}, 1),
                               image_of({2, 1, rgba8, true}, {1, 2, 3, 4, 250, 9, 80, 200})}) {
        const Image reopened = load_picture(save("a.webp", image, {}, {.lossless = true})).image;
        EXPECT_EQ(level_difference(reopened, image), 0);
        EXPECT_EQ(reopened.info().has_alpha, image.info().has_alpha);
    }
}

TEST_F(Saving, EveryKindSavesInEveryFormat) {
    for (const char* name : {"a.png", "a.jpg", "a.tif", "a.webp", "a.bmp", "a.ppm", "a.pgm"}) {
        for (const ImageInfo& info : every_kind(5, 3)) {
            const double full = info.full_scale();
            const Image image = image_of(
                info, info.is_gray() ? std::vector{0.4 * full} : std::vector{0.4 * full, 0.4 * full, 0.4 * full, full});
            EXPECT_LE(level_difference(load_picture(save(name, image)).image, image), 1.01) << name;
        }
    }
}

TEST_F(Saving, DepthIsKeptOrItsLossIsTold) {
    const Image image = image_of({4, 1, gray16}, {0, 20, 32769, 65535});
    for (const char* name : {"a.png", "a.tif", "a.pgm"}) {
        EXPECT_EQ(samples_of(load_picture(save(name, image)).image), samples_of(image)) << name;
    }
    EXPECT_EQ(samples_of(load_picture(save("a.bmp", image)).image), (std::vector<double>{0, 0, 128, 255}));
    for (const char* name : {"a.jpg", "a.webp", "a.bmp"}) {
        EXPECT_TRUE(mentions(save_losses(name, image.info(), {}).join(u' '), "saved as 8-bit"));
    }
    const Image floats = image_of({4, 1, gray32f}, {-1, 0.5, 7, NAN});
    EXPECT_EQ(samples_of(load_picture(save("a.png", floats)).image), (std::vector<double>{0, 32768, 65535, 0}));
    EXPECT_TRUE(mentions(save_losses("a.png", floats.info(), {}).join(u' '), "saved as 16-bit"));
}

TEST_F(Saving, AlphaIsFlattenedOnWhite) {
    const Image image = image_of({2, 1, rgba8, true}, {9, 9, 9, 0, 0, 100, 255, 51});
    EXPECT_EQ(samples_of(load_picture(save("a.ppm", image)).image),
              (std::vector<double>{255, 255, 255, 255, 204, 224, 255, 255}));
    EXPECT_TRUE(mentions(save_losses("a.jpg", image.info(), {}).join(u' '), "flattened on white"));
}

TEST_F(Saving, PgmIsGrayAndPpmIsColour) {
    const Image red = image_of({1, 1, rgba8}, {255, 0, 0, 255});
    EXPECT_EQ(file_bytes(save("a.pgm", red)), "P5\n1 1\n255\nL");
    EXPECT_TRUE(mentions(save_losses("a.pgm", red.info(), {}).join(u' '), "saved as gray"));
    EXPECT_EQ(file_bytes(save("a.ppm", image_of({1, 1, gray8}, {76}))), "P6\n1 1\n255\nLLL");
}

TEST_F(Saving, JpegStripesJoinIntoWhatOneEncoderWrites) {
    for (const auto& [format, quality] : {std::pair{rgba8, 92}, {rgba8, 75}, {gray8, 92}}) {
        // Ten stripes, so that the restart markers wrap around.
        const Image image = make_noise({2501, 2003, format}, 2);
        save("a.pnm", image);
        shell(QStringLiteral("vips jpegsave a.pnm one.jpg --Q %1").arg(quality));
        save("striped.jpg", image, {}, {.quality = quality});
        EXPECT_EQ(level_difference(load_picture(path("striped.jpg")).image, load_picture(path("one.jpg")).image), 0);
    }
}

TEST_F(Saving, BandsJoinIntoFilesThatOthersRead) {
    // The third ends exactly where a band does.
    for (const ImageInfo& info :
         {ImageInfo{701, 1203}, {701, 603, rgba16, true}, {1024, 2048, gray8}, {15000, 30, gray16}}) {
        const Image image = make_noise(info, 1);
        for (const char* name : {"bands.png", "bands.tif"}) {
            EXPECT_EQ(level_difference(decode_with_magick(save(name, image)), image), 0) << name << ' ' << info.width;
        }
    }
}

TEST_F(Saving, QualitySetsTheSize) {
    const Image image = make_noise({64, 64, rgba8}, 3);
    for (const char* name : {"a.jpg", "a.webp"}) {
        const qsizetype small = file_bytes(save(name, image, {}, {.quality = 20})).size();
        EXPECT_LT(small, file_bytes(save(name, image, {}, {.quality = 95})).size());
    }
    EXPECT_THROW(save("a.jpg", image, {}, {.quality = 0}), UsageError);
}

TEST_F(Saving, LargeAndLongPicturesOpen) {
    for (const ImageInfo& info : {ImageInfo{8193, 8192, gray8}, {1, 100'000, gray8}, {100'000, 1, gray8}}) {
        const Image image(info);
        std::memset(image.view().data, 7, info.bytes());
        for (const char* name : {"a.png", "a.bmp"}) {
            const Image reopened = load_picture(save(name, image)).image;
            ASSERT_EQ(reopened.info(), info);
            EXPECT_EQ(std::memcmp(reopened.view().data, image.view().data, info.bytes()), 0);
        }
    }
    const Image wide = make_noise({70'000, 1, gray8}, 4);
    EXPECT_TRUE(mentions(error_of([&] { save("a.jpg", wide); }), "JPEG holds at most 65500"));
    EXPECT_TRUE(mentions(error_of([&] { save("a.webp", wide); }), "WebP holds at most 16383"));
}

TEST_F(Saving, AViewMayBePartOfAPicture) {
    const Image image = image_of({3, 2, gray8}, {1, 2, 3, 4, 5, 6});
    save_picture(path("a.png"), {image.view().data + 1, 3, {2, 2, gray8}});
    EXPECT_EQ(samples_of(load_picture(path("a.png")).image), (std::vector<double>{2, 3, 5, 6}));
}

TEST_F(Saving, AnyNameWorksAndTheContentDecides) {
    const Image image = make_noise({4, 4, rgba8}, 5);
    const QString before = QDir::currentPath();
    QDir::setCurrent(path("."));
    for (const QString& name : QStringList{"a b.PNG", "-o.png", "a[Q=1].png", "写真 صورة 🙂.Tiff", ":a.png",
                                           "%1%s.png", "a.jpg[0].tif", QString(251, u'n') + ".png"}) {
        EXPECT_EQ(error_of([&] {
                      save_picture(name, image.view());
                      EXPECT_EQ(level_difference(load_picture(name).image, image), 0);
                      EXPECT_TRUE(QFile::exists("./" + name));
                  }),
                  "");
    }
    QDir::setCurrent(before);
    for (const char* name : {"wrong.jpg", "none", "b.png[shrink=2]"}) {
        EXPECT_EQ(level_difference(load_picture(put(name, file_bytes(path("a b.PNG")))).image, image), 0);
        EXPECT_EQ(probe_picture(path(name)).format, &format_for_saving("a.png"));
    }
    EXPECT_THROW(save("a.gif", image), UsageError);
    EXPECT_THROW(save("png", image), UsageError);
}

TEST(Clipboard, KeepsDepthAndAlpha) {
    for (const ImageInfo& info : every_kind(5, 3)) {
        const Image image = make_noise(info, 6);
        const Image back = from_qimage(to_qimage(image.view())).image;
        EXPECT_EQ(back.info().depth(), std::min(info.depth(), Depth::u16));
        EXPECT_EQ(back.info().has_alpha, info.has_alpha);
        EXPECT_LT(level_difference(back, image), 0.001);
    }
    QImage premultiplied(1, 1, QImage::Format_ARGB32_Premultiplied);
    premultiplied.fill(0x33330000U);
    EXPECT_EQ(samples_of(from_qimage(premultiplied).image), (std::vector<double>{255, 0, 0, 51}));
    EXPECT_THROW(from_qimage({}), Error);
}

}  // namespace
}  // namespace warpshop::test
