// Files of many kinds, made by other programs from seeded noise. Needs no public test data.

#include "tests/app/files/support.h"

namespace warpshop::test {
namespace {

struct Variant {
    /// ImageMagick's options, ending in the file to write.
    QString how;
    PixelFormat format;
    bool has_alpha = false;
};

class Variants : public FileTest {
protected:
    void check(const std::vector<Variant>& variants) {
        const Image noise = make_noise({37, 35, rgba16, true}, 1);
        put("noise.raw", QByteArray(reinterpret_cast<const char*>(noise.view().data), noise.info().bytes()));
        for (const Variant& variant : variants) {
            SCOPED_TRACE(variant.how.toStdString());
            shell("convert -size 37x35 -depth 16 rgba:noise.raw " + QString(variant.has_alpha ? "" : "-alpha off ") +
                  variant.how);
            const QString file = path(variant.how.section(u' ', -1).section(u':', -1));
            const QString error = error_of([&] {
                const Image image = load_picture(file).image;
                EXPECT_EQ(image.info().format, variant.format);
                EXPECT_EQ(image.info().has_alpha, variant.has_alpha);
                EXPECT_EQ(probe_picture(file).info, image.info());
                const bool cmyk = variant.how.contains("CMYK");
                EXPECT_LE(level_difference(image, decode_with_magick(file, cmyk ? "-colorspace sRGB" : "")),
                          image.info().depth() == Depth::u8 ? 0.51 : 0.006);
            });
            EXPECT_EQ(error, "");
        }
    }
};

TEST_F(Variants, Png) {
    for (const QString interlace : {"-interlace none ", "-interlace PNG "}) {
        const QString gray = interlace + "-colorspace Gray -define png:color-type=";
        check({{gray + "0 -depth 1 -define png:bit-depth=1 a.png", gray8},
               {gray + "0 -depth 2 -define png:bit-depth=2 a.png", gray8},
               {gray + "0 -depth 4 -define png:bit-depth=4 a.png", gray8},
               {gray + "0 -depth 8 a.png", gray8},
               {gray + "0 a.png", gray16},
               {gray + "4 -depth 8 a.png", rgba8, true},
               {gray + "4 a.png", rgba16, true},
               {gray + "0 -alpha off -depth 2 -transparent black -define png:bit-depth=2 a.png", rgba8, true},
               {interlace + "-alpha off -fill red -draw 'point 1,1' -transparent red png24:a.png", rgba8, true},
               {interlace + "-colors 3 -depth 8 -define png:color-type=3 a.png", rgba8},
               {interlace + "png8:a.png", rgba8, true},
               {interlace + "png24:a.png", rgba8},
               {interlace + "png32:a.png", rgba8, true},
               {interlace + "png48:a.png", rgba16},
               {interlace + "png64:a.png", rgba16, true}});
    }
}

TEST_F(Variants, Jpeg) {
    for (const QString interlace : {"-interlace none ", "-interlace JPEG "}) {
        check({{interlace + "-colorspace Gray a.jpg", gray8}, {interlace + "-colorspace CMYK a.jpg", rgba8}});
        for (const char* sampling : {"1x1", "2x1", "1x2", "2x2", "4x1"}) {
            check({{interlace + "-sampling-factor " + sampling + " a.jpg", rgba8}});
        }
    }
}

TEST_F(Variants, TiffLayouts) {
    // ImageMagick spoils big-endian floats when it uses a predictor.
    const QString floats = "-define tiff:predictor=1 -depth 32 -define quantum:format=floating-point ";
    for (const QString layout : {"", "-define tiff:rows-per-strip=3 -define tiff:endian=msb ",
                                 "-define tiff:tile-geometry=16x16 ", "-interlace plane "}) {
        const QString zip = layout + "-compress zip ";
        check({{zip + "-depth 8 a.tif", rgba8},
               {zip + "-depth 8 a.tif", rgba8, true},
               {zip + "a.tif", rgba16},
               {zip + "tiff64:a.tif", rgba16, true},
               {zip + floats + "a.tif", rgba32f},
               {zip + floats + "a.tif", rgba32f, true},
               {zip + floats + "-colorspace Gray a.tif", gray32f},
               {zip + "-colorspace Gray a.tif", gray16},
               {zip + "-colorspace CMYK -depth 8 a.tif", rgba8},
               {zip + "-colorspace CMYK a.tif", rgba16}});
    }
}

TEST_F(Variants, TiffSamplesAndCompressions) {
    const QString gray = "-colorspace Gray ";
    const QString white = gray + "-define quantum:polarity=min-is-white ";
    check({{gray + "-depth 1 a.tif", gray8},
           {gray + "-depth 2 a.tif", gray8},
           {gray + "-depth 4 a.tif", gray8},
           {gray + "-depth 1 -define tiff:tile-geometry=16x16 a.tif", gray8},
           {gray + "-depth 8 a.tif", rgba8, true},
           {gray + "a.tif", rgba16, true},
           {gray + "-depth 32 a.tif", gray32f},
           {white + "-depth 1 a.tif", gray8},
           {white + "-depth 8 a.tif", gray8},
           {white + "a.tif", gray16},
           {"-monochrome -compress group4 a.tif", gray8},
           {"-monochrome -compress fax -define tiff:fill-order=lsb a.tif", gray8},
           {"-colors 16 -type palette -depth 4 a.tif", rgba8},
           {"-colors 200 -type palette -depth 8 a.tif", rgba8},
           {"-colorspace CMYK -depth 8 a.tif", rgba8, true},
           {"-depth 8 -compress lzw a.tif", rgba8},
           {"-depth 8 -compress rle a.tif", rgba8},
           {"-depth 8 -compress jpeg a.tif", rgba8},
           {"-depth 8 -compress jpeg -define tiff:tile-geometry=16x16 a.tif", rgba8},
           {gray + "-depth 8 -compress jpeg a.tif", gray8}});
    for (const char* side :
         {"TopRight", "BottomRight", "BottomLeft", "LeftTop", "RightTop", "RightBottom", "LeftBottom"}) {
        check({{QStringLiteral("-orient %1 a.tif").arg(side), rgba16}});
    }
}

TEST_F(Variants, TiffKindsThatImageMagickMisreads) {
    const Image gray = make_noise({37, 35, gray8}, 3);
    save("gray.pgm", gray);
    shell(
        "pamdepth 15 gray.pgm >few.pgm; pamtotiff -miniswhite few.pgm >white.tif; "
        "convert gray.pgm '(' gray.pgm -flip ')' -alpha off -compose CopyOpacity -composite -compress none joined.tif; "
        "tiffcp -p separate -r 20 -c packbits joined.tif planar.tif");
    EXPECT_EQ(level_difference(load_picture(path("white.tif")).image, load_picture(path("few.pgm")).image), 0);
    save("floats.tif", image_of({2, 1, gray32f}, {0.25, 1}));
    shell("tiffset -s PhotometricInterpretation 0 floats.tif");
    EXPECT_EQ(samples_of(load_picture(path("floats.tif")).image), (std::vector<double>{0.75, 0}));
    const Image planar = load_picture(path("planar.tif")).image;
    EXPECT_TRUE(planar.info().has_alpha);
    EXPECT_EQ(level_difference(planar, decode_with_magick(path("joined.tif"), "")), 0);
}

TEST_F(Variants, NarrowBmpFieldsReachFullScale) {
    const Image corners = image_of({3, 1, rgba8}, {255, 255, 255, 255, 255, 0, 0, 255, 0, 255, 255, 255});
    save("corners.ppm", corners);
    for (const QString fields : {"RGB555 -type TrueColor", "RGB565 -type TrueColor", "ARGB4444 -type TrueColorAlpha"}) {
        shell("convert corners.ppm -define bmp:subtype=" + fields + " a.bmp");
        EXPECT_EQ(file_bytes(path("a.bmp")).at(28), 16);
        EXPECT_EQ(level_difference(load_picture(path("a.bmp")).image, corners), 0) << fields.toStdString();
    }
}

TEST_F(Variants, WebpAndGif) {
    check({{"a.webp", rgba8},
           {"a.webp", rgba8, true},
           {"-define webp:lossless=true a.webp", rgba8},
           {"-define webp:lossless=true a.webp", rgba8, true},
           {"a.gif", rgba8},
           {"-interlace GIF gif87:a.gif", rgba8}});
}

TEST_F(Variants, Bmp) {
    check({{"a.bmp", rgba8},
           {"a.bmp", rgba8, true},
           {"bmp2:a.bmp", rgba8},
           {"bmp3:a.bmp", rgba8},
           {"-colors 100 bmp2:a.bmp", rgba8},
           {"-colors 100 -compress rle bmp3:a.bmp", rgba8},
           {"-colors 9 a.bmp", rgba8},
           {"-monochrome a.bmp", gray8},
           {"-colorspace Gray -depth 8 -type palette -compress none bmp3:a.bmp", gray8}});
}

TEST_F(Variants, Pnm) {
    for (const QString coding : {"", "-compress none "}) {
        check({{coding + "a.pbm", gray8},
               {coding + "a.pgm", gray16},
               {coding + "-depth 8 a.pgm", gray8},
               {coding + "a.ppm", rgba16},
               {coding + "-depth 8 a.ppm", rgba8}});
    }
}

TEST_F(Variants, PnmOfAnyMaxvalAgreesWithNetpbm) {
    save("noise.ppm", make_noise({19, 7, rgba16}, 2));
    for (const int maxval : {1, 2, 7, 100, 254, 256, 1000, 4095, 65534}) {
        shell(QStringLiteral("pamdepth %1 noise.ppm >raw.ppm; pamtopnm -plain raw.ppm >plain.ppm; "
                             "pamdepth %2 raw.ppm >full.ppm")
                  .arg(maxval)
                  .arg(maxval < 256 ? 255 : 65535));
        const std::vector<double> expected = samples_of(load_picture(path("full.ppm")).image);
        EXPECT_EQ(samples_of(load_picture(path("raw.ppm")).image), expected) << maxval;
        EXPECT_EQ(samples_of(load_picture(path("plain.ppm")).image), expected) << maxval;
    }
}

TEST_F(Variants, PnmHeadersAsPeopleWriteThem) {
    for (const char* text : {"P5\n# one\n# two\n2 1\n255\n\n#", "P5 2#width\n1 255 \n#", "P5\r\n2 1\r\n255\r\n\n#",
                             "P5\r2 1\r255\r\n#", "P2\n2 1\n255\n# samples\n010\t35", "P5 2 1 255#last\n\n#"}) {
        EXPECT_EQ(samples_of(load_picture(put("a.pgm", text)).image), (std::vector<double>{10, 35})) << text;
    }
    EXPECT_EQ(samples_of(load_picture(put("a.pbm", "P1 3 1 101")).image), (std::vector<double>{0, 255, 0}));
}

TEST_F(Variants, PremultipliedTiffBecomesStraight) {
    for (const QString depth :
         {"8", "16", "32 -define quantum:format=floating-point -compress zip -define tiff:predictor=1"}) {
        for (const char* endian : {"lsb", "msb"}) {
            // Multiplied here and tagged afterwards, as ImageMagick 7 only tags.
            shell("convert -size 2x2 'xc:rgba(120,60,30,0.6)' -type TrueColorAlpha -depth " + depth +
                  " -define tiff:endian=" + endian + " a.tif; tiffset -s ExtraSamples 1 1 a.tif");
            const QByteArray before = file_bytes(path("a.tif"));
            const Image straight = image_of({2, 2, rgba8, true}, {200, 100, 50, 153});
            EXPECT_LT(level_difference(load_picture(path("a.tif")).image, straight), 0.01) << depth.toStdString();
            EXPECT_EQ(file_bytes(path("a.tif")), before);
        }
    }
}

TEST_F(Variants, OfSeveralPagesTheFirstOpensWithANote) {
    const Image red = image_of({4, 3, rgba8}, {255, 0, 0, 255});
    shell(
        "for file in a.gif a.ppm a.tif; do convert -size 4x3 xc:red xc:blue -type TrueColor $file; done; "
        "convert -size 4x3 xc:red xc:blue -define webp:lossless=true a.webp");
    for (const char* name : {"a.gif", "a.ppm", "a.tif", "a.webp"}) {
        const Picture picture = load_picture(path(name));
        EXPECT_EQ(level_difference(picture.image, red), 0) << name;
        EXPECT_TRUE(mentions(picture.all_notes().join(u' '), "only the first")) << name;
        EXPECT_TRUE(mentions(
            save_losses(name == std::string("a.gif") ? "a.png" : name, red.info(), picture.metadata).join(u' '),
            "only the first"));
    }
    EXPECT_TRUE(load_picture(save("one.tif", red)).all_notes().isEmpty());
}

}  // namespace
}  // namespace warpshop::test
