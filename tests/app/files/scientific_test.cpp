// TIFF files of microscopes, maps and array libraries.

#include "tests/app/files/foreign_test.h"

namespace warpshop::test {
namespace {

using Scientific = ForeignFiles;

TEST_F(Scientific, AnUnspecifiedChannelIsNotAlpha) {
    python(R"(
imwrite('rgbx.tif', np.tile(np.uint8([30, 90, 150, 0]), (8, 8, 1)), photometric='rgb', extrasamples=[0])
imwrite('planes.tif', np.ones((4, 8, 8), 'u1') * np.uint8([30, 90, 150, 0])[:, None, None], photometric='rgb', planarconfig=2, extrasamples=[0])
imwrite('bands.tif', np.tile(np.uint16([700, 0, 9]), (8, 8, 1)), photometric='minisblack', planarconfig=1, extrasamples=[0, 0])
imwrite('alpha.tif', np.tile(np.uint8([30, 90, 150, 7, 0]), (8, 8, 1)), photometric='rgb', planarconfig=1, extrasamples=[2, 0]))");
    for (const char* name : {"rgbx.tif", "planes.tif"}) {
        EXPECT_TRUE(mentions(convert(name, "a.png"), "further channels"));
        EXPECT_EQ(level_difference(decode_with_magick(path("a.png")), image_of({8, 8, rgba8}, {30, 90, 150, 255})), 0);
    }
    EXPECT_EQ(samples_of(picture("bands.tif")), std::vector<double>(64, 700));
    EXPECT_EQ(samples_of(picture("alpha.tif")), samples_of(image_of({8, 8, rgba8}, {30, 90, 150, 7})));
    EXPECT_TRUE(mentions(convert("alpha.tif", "a.tif"), "further channels"));

    // OpenCV writes RGBA with no tag at all.
    const QByteArray extra_samples("\x52\x01\x03\x00\x01", 5);
    const QByteArray unknown_tag("\x5f\x01\x03\x00\x01", 5);
    put("untagged.tif", file_bytes(path("rgbx.tif")).replace(extra_samples, unknown_tag));
    EXPECT_TRUE(picture("untagged.tif").info().has_alpha);
}

TEST_F(Scientific, SignedSamplesKeepTheirValuesOrTheChangeIsNamed) {
    python(
        "imwrite('i2.tif', np.int16([[-1000, 0, 40, 3000]])); imwrite('i1.tif', np.int8([[-128, 0, 40, 127]]));"
        "imwrite('i4.tif', np.int32([[-5, 70000]])); imwrite('be.tif', np.int16([[-1000, 3000]]), byteorder='>', "
        "software='x')");
    for (const QString name : {"i2", "i1", "be"}) EXPECT_EQ(convert(name + ".tif", name + "-out.tif", {"flip"}), "");
    EXPECT_EQ(python("print([imread(n + '-out.tif').tolist() for n in ('i2', 'i1', 'be')])"),
              "[[[3000, 40, 0, -1000]], [[127, 40, 0, -128]], [[3000, -1000]]]");
    EXPECT_TRUE(mentions(convert("i2.tif", "a.png"), "signed"));
    EXPECT_TRUE(mentions(convert("i2.tif", "a.tif", {"depth:bits=32"}), "signed"));
    EXPECT_TRUE(mentions(convert("i4.tif", "a.tif"), "32-bit integers"));
}

TEST_F(Scientific, SavedFloatsNeedNoSpecialReader) {
    save("a.tif", image_of({3, 1, gray32f}, {-30, 0.25, 380}));
    EXPECT_EQ(
        python(
            "p = TiffFile('a.tif').pages[0]; print(int(p.predictor), p.asarray().tolist(), 'XResolution' in p.tags)"),
        "1 [[-30.0, 0.25, 380.0]] False");
}

TEST_F(Scientific, ASingleStripOfSixtyMegabytesOpens) {
    python(
        "imwrite('a.tif', np.random.default_rng(1).integers(0, 65535, (5000, 6000), 'u2'), rowsperstrip=5000, "
        "compression='zlib', compressionargs={'level': 0})");
    EXPECT_EQ(picture("a.tif").info(), (ImageInfo{6000, 5000, gray16}));
}

TEST_F(Scientific, ImageJsScaleFollowsThePixels) {
    python(
        "imwrite('a.tif', np.zeros((3, 40, 60), 'u2'), imagej=True, resolution=(2, 4), metadata={'unit': 'um', 'axes': "
        "'ZYX', 'spacing': 3})");
    const auto scale_after = [&](const std::vector<std::string>& steps) {
        EXPECT_TRUE(mentions(convert("a.tif", "b.tif", steps), "only the first"));
        return python(
            "f = TiffFile('b.tif'); t = f.pages[0].tags; m = f.imagej_metadata\n"
            "print(*(t[a + 'Resolution'].value[0] / t[a + 'Resolution'].value[1] for a in 'XY'), m['unit'], "
            "int(t['ResolutionUnit'].value), 'slices' in m, f.asarray().shape)");
    };
    EXPECT_EQ(scale_after({"median"}), "2.0 4.0 um 1 False (40, 60)");
    EXPECT_EQ(scale_after({"resize:width=30"}), "1.0 2.0 um 1 False (20, 30)");
    EXPECT_EQ(scale_after({"crop:x=10", "rotate:angle=90,size=expand"}), "4.0 2.0 um 1 False (50, 40)");
    EXPECT_TRUE(mentions(convert("a.tif", "b.png"), "scale"));
    EXPECT_FALSE(file_bytes(path("b.png")).contains("unit=") || file_bytes(path("b.png")).contains("pHYs"));
}

TEST_F(Scientific, AFineResolutionIsAScaleAndACoarseOneAWish) {
    python(
        "for n, r in (('fine', 20000), ('print', 300 / 2.54)): imwrite(n + '.tif', np.zeros((40, 60), 'u1'), "
        "resolution=(r, r), resolutionunit=3, metadata=None)");
    convert("fine.tif", "a.tif", {"resize:width=30"});
    convert("print.tif", "b.tif", {"resize:width=30"});
    EXPECT_EQ(exiftool("-s3 -XResolution a.tif b.tif"), "25400\n300");
    // A JPEG's own field holds at most 65,535.
    convert("fine.tif", "a.jpg", {"resize:width=120"});
    EXPECT_FALSE(all_tags("a.jpg").contains("65535"));
}

TEST_F(Scientific, ADescriptionOfTheOldShapeGoes) {
    python(
        "imwrite('ome.ome.tif', np.zeros((40, 60), 'u2'), metadata={'PhysicalSizeX': 0.5}); imwrite('shaped.tif', "
        "np.zeros((40, 60), 'u2'));"
        "imwrite('caption.tif', np.zeros((40, 60), 'u2'), description='Cell 7', metadata=None)");
    EXPECT_EQ(convert("ome.ome.tif", "a.tif", {"median"}), "");
    EXPECT_TRUE(mentions(all_tags("a.tif"), "PhysicalSizeX"));
    EXPECT_TRUE(mentions(convert("ome.ome.tif", "a.tif", {"resize:width=30"}), "description"));
    EXPECT_FALSE(file_bytes(path("a.tif")).contains("SizeX"));
    EXPECT_EQ(convert("shaped.tif", "a.tif", {"crop:x=50"}), "");
    EXPECT_FALSE(file_bytes(path("a.tif")).contains("shape"));
    EXPECT_EQ(convert("caption.tif", "a.tif", {"crop:x=50"}), "");
    EXPECT_TRUE(mentions(all_tags("a.tif"), "Cell 7"));
}

TEST_F(Scientific, GeoTiffIsKeptWhileItIsTrue) {
    python(R"(
tags = [(33550, 'd', 3, (30, 30, 0)), (33922, 'd', 6, (0, 0, 0, 5e5, 4e6, 0)), (34735, 'H', 8, (1, 1, 0, 1, 3072, 0, 1, 32633)), (65000, 's', 0, 'private')]
for big in (0, 1): imwrite(f'{big}.tif', np.zeros((40, 60), 'u1'), extratags=tags, bigtiff=big, software='Mapper'))");
    const QString losses = convert("0.tif", "a.tif", {"unsharp"});
    EXPECT_TRUE(mentions(losses, "0xfde8"));
    EXPECT_FALSE(losses.contains("GeoTIFF"));
    EXPECT_EQ(python("m = TiffFile('a.tif').geotiff_metadata; print(m['ModelPixelScale'][0], m['ModelTiepoint'][3], "
                     "int(m['ProjectedCSTypeGeoKey']))"),
              "30.0 500000.0 32633");
    const auto has_map = [&](const char* name) { return all_tags(name).contains("ModelTiePoint"); };
    EXPECT_TRUE(mentions(convert("0.tif", "a.tif", {"crop:x=1"}), "GeoTIFF") && !has_map("a.tif"));
    EXPECT_TRUE(mentions(convert("0.tif", "a.png"), "GeoTIFF") && !has_map("a.png"));
    convert("0.tif", "a.tif", {}, {.strip = Strip::gps});
    EXPECT_FALSE(has_map("a.tif"));
    EXPECT_TRUE(mentions(convert("1.tif", "a.tif"), "GeoTIFF"));
    EXPECT_TRUE(mentions(all_tags("a.tif"), "Software: Mapper"));
}

TEST_F(Scientific, AThumbnailIsNoFurtherPage) {
    python(
        "with TiffWriter('a.tif') as w: w.write(np.zeros((40, 60), 'u1')); w.write(np.zeros((4, 6), 'u1'), "
        "subfiletype=1)");
    EXPECT_EQ(convert("a.tif", "b.tif"), "");
}

}  // namespace
}  // namespace warpshop::test
