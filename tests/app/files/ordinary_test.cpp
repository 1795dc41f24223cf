// Files as today's cameras, phones and renderers write them.

#include "gpu/core/compare.h"
#include "gpu/core/pixel_difference.h"
#include "tests/app/files/foreign_test.h"
#include "tests/support/test_data.h"

namespace warpshop::test {
namespace {

class OrdinaryFiles : public ForeignFiles {
protected:
    void SetUp() override { WARPSHOP_NEED_TEST_DATA(); }

    static QString given(const char* name) { return QString::fromStdString(test_data(name)); }

    static testing::AssertionResult has_color(const Image& image, int x, int y, std::array<float, 3> color,
                                              float within) {
        const Levels found = read_levels(image.view(), x, y);
        const float scale = image.info().depth() == Depth::f32 ? 1 : 255 / image.info().full_scale();
        for (int channel = 0; channel < 3; ++channel) {
            if (!(std::abs(found.c[channel] * scale - color.at(channel)) <= within))
                return testing::AssertionFailure() << "channel " << channel << " is " << found.c[channel] * scale;
        }
        return testing::AssertionSuccess();
    }
};

TEST_F(OrdinaryFiles, ASonyRawOpensAndIsNeverReplacedWhateverItsName) {
    const QByteArray raw = file_bytes(given("cases/sony_layout.arw"));
    for (const char* name : {"a.arw", "a.tif"})
        EXPECT_EQ(load_picture(put(name, raw)).image.info().pixels(), 640 * 480);
    EXPECT_TRUE(mentions(error_of([&] { save("a.tif", make_noise({9, 9}, 1)); }), "never replaced"));
    EXPECT_EQ(file_bytes(path("a.tif")), raw);
}

TEST_F(OrdinaryFiles, CurrentPhonesFilesOpen) {
    const Picture phone = load_picture(given("images/heic/iphone15pro_ios26.heic"));
    EXPECT_EQ(phone.image.info().pixels(), 3024 * 4032);
    EXPECT_TRUE(mentions(phone.all_notes().join(' '), "gain"));
    const Image mirrored = load_picture(given("cases/mirrored.avif")).image;
    EXPECT_TRUE(has_color(mirrored, 1, 1, {255, 255, 255}, 2));
    EXPECT_TRUE(has_color(mirrored, 30, 14, {0, 0, 0}, 2));
}

TEST_F(ForeignFiles, OnlyOurOwnLimitAppliesToALargeHeif) {
    // One flat colour, from heif-enc.
    const QString file = put("a.hif", read(":/data/102mp-10bit.heic"));
    const Image image = load_picture(file).image;
    EXPECT_EQ(image.info(), (ImageInfo{11648, 8736, rgba16}));
    EXPECT_NEAR(read_levels(image.view(), 11000, 8000).c[0] / 257, 200, 2);
    EXPECT_TRUE(mentions(load_error(file, {.max_pixels = 100'000'000}), "more than the limit"));
}

TEST_F(OrdinaryFiles, ACameraOf2021IsKnown) {
    // LibRaw has a matrix for each camera that it knows, and Warpshop opens no RAW without one.
    put("a.arw", file_bytes(given("cases/sony_layout.arw")));
    for (const QString model : {"ILCE-7M4", "ILCE-7RM5"}) {
        exiftool("-Model=" + model + " a.arw");
        EXPECT_EQ(load_error(path("a.arw")), "");
    }
}

TEST_F(OrdinaryFiles, WhatOnlyLooksOddOpens) {
    EXPECT_TRUE(has_color(load_picture(given("cases/gray_73.tif")).image, 0, 0, {73, 73, 73}, 0));
    const Picture unended = load_picture(given("cases/no_end_marker.jpg"));
    EXPECT_TRUE(mentions(unended.notes.join(' '), "end marker"));
    EXPECT_LE(level_difference(unended.image, decode_with_magick(given("cases/no_end_marker.jpg"))), 0.5);
}

TEST_F(OrdinaryFiles, AnAvifsAlphaTurnsWithItAndItsMatrixIsItsOwn) {
    const Image turned = load_picture(given("cases/turned_alpha.avif")).image;
    EXPECT_EQ(read_levels(turned.view(), 4, 32).c[3], 255);
    EXPECT_EQ(read_levels(turned.view(), 60, 32).c[3], 0);
    EXPECT_TRUE(has_color(load_picture(given("cases/ycgco.avif")).image, 9, 9, {200, 120, 60}, 1));
}

TEST_F(ForeignFiles, EveryRangeAndMatrixOfAnAvifReadsAsAvifdecReadsIt) {
    shell("convert rose: -strip in.png");
    for (const QString coding : {"--cicp 1/13/0 -y 444", "--cicp 1/13/1 -r limited", "--cicp 1/13/6 -y 420",
                                 "--cicp 1/13/8 -d 10", "--cicp 9/14/9 -r limited -d 12", "--cicp 1/1/4 -y 422",
                                 "--cicp 1/13/7", "--cicp 12/13/12", "--cicp 2/2/2 -y 400 -r limited"}) {
        // At 8 bits avifdec copies a gray plane as it is stored, whatever its range.
        shell("avifenc -s 10 " + coding + " in.png a.avif && avifdec a.avif own.png" +
              (coding.contains("400") ? " -d 16" : ""));
        EXPECT_LE(level_difference(load_picture(path("a.avif")).image, decode_with_magick(path("own.png"))), 1)
            << coding.toStdString();
    }
}

TEST_F(OrdinaryFiles, AnExrGivesItsResultAndItsGlow) {
    EXPECT_TRUE(has_color(load_picture(given("cases/composite.exr")).image, 2, 2, {0.8F, 0.8F, 0.8F}, 0.001F));
    convert(given("cases/flame.exr"), "a.exr", {"resize:width=32"});
    const Image flame = load_picture(path("a.exr")).image;
    for (int x = 0; x < 32; ++x) {
        const Levels pixel = read_levels(flame.view(), x, 16);
        for (int channel = 0; channel < 3; ++channel)
            EXPECT_NEAR(pixel.c[channel] * pixel.c[3], (std::array{2.0, 1.0, 0.25}.at(channel)), 0.002) << x;
    }
    const Image hidden = image_of({1, 1, rgba8, true}, {200, 100, 50, 0});
    EXPECT_TRUE(has_color(load_picture(save("hidden.exr", hidden)).image, 0, 0, {0, 0, 0}, 0));
}

TEST_F(OrdinaryFiles, WhatWeWriteAsJpegXlOpensAndIsRight) {
    for (const char* name : {"images/png/basi0g16.png", "images/exr/XYZ.exr", "images/exr/BrightRingsNanInf.exr"}) {
        convert(given(name), "a.jxl");
        convert("a.jxl", "back.png", {}, {.profile = "srgb"});
        convert(given(name), "straight.png", {}, {.profile = "srgb"});
        EXPECT_GE(difference(picture("back.png").view(), picture("straight.png").view()).psnr_db, 35) << name;
    }
}

TEST_F(OrdinaryFiles, APanoramaSaysWhereItLiesAfterAResizeOrACrop) {
    const QString sizes =
        "-s3 -ProjectionType -FullPanoWidthPixels -FullPanoHeightPixels -CroppedAreaImageWidthPixels "
        "-CroppedAreaLeftPixels a.jpg";
    EXPECT_EQ(convert(given("cases/panorama.jpg"), "a.jpg", {"resize:width=400"}), "");
    EXPECT_EQ(exiftool(sizes), "equirectangular\n400\n200\n400\n0");
    convert(given("cases/panorama.jpg"), "a.jpg", {"crop:x=200,width=400", "resize:width=200"});
    EXPECT_EQ(exiftool(sizes), "equirectangular\n400\n200\n200\n100");
    EXPECT_NE(convert(given("cases/panorama.jpg"), "a.jpg", {"rotate:angle=10"}), "");
    EXPECT_EQ(exiftool(sizes), "");
}

TEST_F(OrdinaryFiles, MetadataIsKeptWhereverItsContainerHasIt) {
    put("a.nef", file_bytes(given("images/raw/nikon_d2h.nef")));
    exiftool("-IPTC:Headline=Harbour a.nef");
    convert("a.nef", "a.jpg");
    EXPECT_EQ(exiftool("-s3 -IPTC:Headline a.jpg"), "Harbour");

    shell("convert rose: a.tif");
    exiftool("-IFD0:ExposureTime=1/250 -IFD0:FNumber=5.6 a.tif");
    EXPECT_EQ(convert("a.tif", "b.jpg"), "");
    EXPECT_EQ(exiftool("-s3 -ExifIFD:ExposureTime -ExifIFD:FNumber b.jpg"), "1/250\n5.6");

    const QByteArray video(
        "\0\0\0\x20mpvd\0\0\0\x18"
        "ftypmp42\0\0\0\0isommp42",
        32);
    put("moving.heic", file_bytes(given("images/heic/iphone8plus_portrait_p3.heic")) + video);
    EXPECT_TRUE(mentions(convert("moving.heic", "c.jpg", {"resize:width=30"}), "video"));
}

TEST_F(ForeignFiles, RegionsGoWhenTheContainerTurnsThePicture) {
    shell("convert rose: in.png");
    exiftool("'-RegionInfo={RegionList=[{Name=Someone,Area={X=0.2,Y=0.2,W=0.1,H=0.1}}]}' in.png");
    exiftool("-o regions.xmp in.png");
    shell(
        "avifenc -s 10 --xmp regions.xmp in.png plain.avif && avifenc -s 10 --xmp regions.xmp --irot 1 in.png "
        "turned.avif");
    convert("plain.avif", "a.jpg");
    EXPECT_EQ(exiftool("-s3 -RegionName a.jpg"), "Someone");
    EXPECT_TRUE(mentions(convert("turned.avif", "a.jpg"), "regions"));
    EXPECT_EQ(exiftool("-s3 -RegionName a.jpg"), "");
}

TEST_F(ForeignFiles, XmpBeyondOneJpegSegmentIsKept) {
    make_jpeg("a.jpg");
    put("long.txt", QByteArray(150'000, 'x'));
    exiftool("'-XMP:Description<=long.txt' -XMP:Rating=3 a.jpg");
    EXPECT_EQ(convert("a.jpg", "b.jpg"), "");
    EXPECT_EQ(exiftool("-b -XMP:Description b.jpg").size(), 150'000);
    EXPECT_EQ(exiftool("-s3 -XMP:Rating b.jpg"), "3");
}

}  // namespace
}  // namespace warpshop::test
