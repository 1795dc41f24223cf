#include "app/files/color.h"

#include <QImage>

#include "app/files/profile.h"
#include "app/files/qt_image.h"
#include "tests/app/files/support.h"

namespace warpshop::test {
namespace {

using Color = FileTest;

/// By the published matrices, Display P3 (200, 100, 50) is sRGB (215.0, 92.5, 31.2).
Image p3_orange(const ImageInfo& info) {
    const double level = info.full_scale() / 255.0;
    return image_of(info, {200 * level, 100 * level, 50 * level, 51 * level});
}

/// A press whose cyan ink prints red, which no formula would guess.
QByteArray odd_press_profile() {
    const Profile profile(cmsCreateProfilePlaceholder(nullptr));
    cmsSetProfileVersion(profile.get(), 4.3);
    cmsSetDeviceClass(profile.get(), cmsSigInputClass);
    cmsSetColorSpace(profile.get(), cmsSigCmykData);
    cmsSetPCS(profile.get(), cmsSigLabData);
    std::vector<cmsUInt16Number> corners(size_t{3} * 16);
    for (size_t inks = 0; inks < 16; ++inks) {
        const cmsCIELab color = inks == 0   ? cmsCIELab{100, 0, 0}
                                : inks == 8 ? cmsCIELab{54.29, 80.81, 69.89}
                                            : cmsCIELab{};
        cmsFloat2LabEncoded(&corners[3 * inks], &color);
    }
    const Owned<cmsPipeline, cmsPipelineFree> table(cmsPipelineAlloc(nullptr, 4, 3));
    for (cmsStage* stage :
         {cmsStageAllocToneCurves(nullptr, 4, nullptr), cmsStageAllocCLut16bit(nullptr, 2, 4, 3, corners.data()),
          cmsStageAllocToneCurves(nullptr, 3, nullptr)}) {
        cmsPipelineInsertStage(table.get(), cmsAT_END, stage);
    }
    cmsWriteTag(profile.get(), cmsSigAToB0Tag, table.get());
    QByteArray bytes(4096, 0);
    cmsUInt32Number size = bytes.size();
    EXPECT_TRUE(cmsSaveProfileToMem(profile.get(), bytes.data(), &size));
    return bytes.first(size);
}

TEST_F(Color, ValuesAndProfileAreKept) {
    const Image image = make_noise({5, 5, rgba8}, 1);
    for (const char* name : {"a.png", "a.tif", "a.webp", "a.bmp"}) {
        const Picture picture = load_picture(save(name, image, {.profile = display_p3_profile()}, {.lossless = true}));
        EXPECT_EQ(samples_of(picture.image), samples_of(image)) << name;
        EXPECT_EQ(picture.metadata.profile, display_p3_profile()) << name;
    }
}

TEST_F(Color, AGrayFileGetsNoRgbProfileButKeepsItsTone) {
    const Image gray = image_of({1, 1, gray8}, {55});
    for (const char* name : {"a.png", "a.tif", "a.jpg"}) {
        EXPECT_EQ(load_picture(save(name, gray, {.profile = display_p3_profile()})).metadata.profile, "");
        const Picture linear = load_picture(save(name, gray, {.profile = linear_profile()}));
        EXPECT_EQ(profile_model(linear.metadata.profile), ColorModel::gray);
        // Linear 55 is sRGB 128.
        EXPECT_EQ(samples_of(load_picture(save("b.png", gray, linear.metadata, {.profile = "srgb"})).image),
                  std::vector{128.0});
        const Picture rgb = load_picture(save("b.png", image_of({1, 1, rgba8}, {55, 55, 55, 255}), linear.metadata));
        EXPECT_EQ(profile_model(rgb.metadata.profile), ColorModel::rgb);
        EXPECT_EQ(to_qimage(rgb.image.view(), rgb.metadata).pixel(0, 0), qRgb(128, 128, 128));
    }
}

TEST_F(Color, ConvertsToSrgbAtEveryDepth) {
    for (const PixelFormat format : {rgba8, rgba16, rgba32f}) {
        const Picture picture = load_picture(
            save("a.tif", p3_orange({2, 2, format, true}), {.profile = display_p3_profile()}, {.profile = "srgb"}));
        EXPECT_EQ(picture.image.info().format, format);
        EXPECT_LT(level_difference(picture.image,
                                   image_of({2, 2, rgba32f, true}, {215.0 / 255, 92.5 / 255, 31.2 / 255, 0.2})),
                  1);
        EXPECT_EQ(profile_name(picture.metadata.profile), "sRGB");
    }
}

TEST_F(Color, CmykGoesThroughItsProfileAndIsOpaque) {
    put("press.icc", odd_press_profile());
    for (const QString name : {"a.jpg", "a.tif"}) {
        shell(
            "convert -size 8x8 'xc:cmyk(255,0,0,0)' 'xc:cmyk(0,0,0,255)' +append -depth 8 -quality 100 -profile "
            "press.icc " +
            name);
        const Picture picture = load_picture(path(name));
        const QImage image = to_qimage(picture.image.view());
        EXPECT_FALSE(picture.image.info().has_alpha);
        EXPECT_EQ(picture.metadata.profile, "");
        EXPECT_TRUE(qRed(image.pixel(0, 0)) > 250 && qGreen(image.pixel(0, 0)) < 8) << std::hex << image.pixel(0, 0);
        EXPECT_EQ(image.pixel(15, 0), qRgb(0, 0, 0));
        EXPECT_TRUE(mentions(picture.all_notes().join(u' '), "through the file's profile"));
    }
}

TEST_F(Color, LabIsRelativeToD50) {
    // sRGB (200, 100, 50) is Lab (54.22, 38.2, 46.3).
    put("lab.raw", QByteArray::fromHex("8aa6ae").repeated(4));
    for (const QString how : {"-depth 8", "-depth 16"}) {
        shell("convert -size 2x2 -depth 8 rgb:lab.raw -set colorspace Lab " + how + " a.tif");
        EXPECT_LT(level_difference(load_picture(path("a.tif")).image, image_of({2, 2, rgba8}, {200, 100, 50, 255})),
                  2.5)
            << how.toStdString();
    }
}

TEST_F(Color, ADamagedProfileIsDroppedWithANote) {
    QByteArray jpeg = file_bytes(save("a.jpg", make_noise({2, 2, rgba8}, 2), {.profile = display_p3_profile()}));
    const Picture picture = load_picture(put("a.jpg", jpeg.replace("acsp", "oops")));
    EXPECT_EQ(picture.metadata.profile, "");
    EXPECT_TRUE(mentions(picture.notes.join(u' '), "profile is damaged"));
}

TEST_F(Color, TheDisplayTableMapsBetweenProfiles) {
    EXPECT_EQ(make_color_table({}), nullptr);
    EXPECT_EQ(make_color_table(srgb_profile(ColorModel::rgb)), nullptr);
    EXPECT_EQ(make_color_table(display_p3_profile(), display_p3_profile()), nullptr);
    const auto look_up = [](const ColorTable& table, int red, int green, int blue, int channel) {
        const auto index = [&](int level) { return level * (table.size - 1) / 255; };
        return 255 * table.rgb.at(3 * ((index(blue) * table.size + index(green)) * table.size + index(red)) + channel);
    };
    const auto to_srgb = make_color_table(display_p3_profile());
    ASSERT_NE(to_srgb, nullptr);
    EXPECT_NEAR(look_up(*to_srgb, 200, 100, 50, 0), 215.0, 0.5);
    EXPECT_NEAR(look_up(*to_srgb, 200, 100, 50, 2), 31.2, 0.5);
    const auto to_monitor = make_color_table({}, load_rgb_profile(put("p3.icc", display_p3_profile())));
    ASSERT_NE(to_monitor, nullptr);
    EXPECT_NEAR(look_up(*to_monitor, 255, 0, 0, 0), 234, 0.5);
    EXPECT_NEAR(look_up(*to_monitor, 255, 0, 0, 1), 51, 0.5);
}

TEST_F(Color, OnlyAnRgbProfileServesAMonitor) {
    for (const QByteArray& bytes : {QByteArray("words"), QByteArray(), odd_press_profile()}) {
        EXPECT_TRUE(mentions(error_of([&] { load_rgb_profile(put("a.icc", bytes)); }), "a.icc' as a colour profile"));
    }
}

}  // namespace
}  // namespace warpshop::test
