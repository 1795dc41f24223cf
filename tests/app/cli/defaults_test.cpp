// With no option given, nothing is lost and nothing comes out wrong.

#include "tests/app/cli/cli_test.h"
#include "tests/support/stacks.h"

namespace warpshop {
namespace {

class Defaults : public CliTest {
protected:
    void write_floats(const QString& name, float least, float most) const {
        const Image image({100, 10, PixelFormat::gray32f});
        for (int index = 0; index < 1000; ++index)
            image.view().row<float>(0)[index] = least + (most - least) * static_cast<float>(index) / 999;
        save_picture(path(name), image.view());
    }
};

TEST_F(Defaults, WhatOneStepBrightensTheNextBringsBack) {
    const Image source = write_noise("a.png");
    for (const QString between : {"", "-f curves"}) {
        const QString command =
            "warpshop-cli apply a.png -o b.png -f exposure:stops=1 " + between + " -f exposure:stops=-1";
        ASSERT_TRUE(ends(shell(command), 0));
        EXPECT_TRUE(test::same_picture(picture("b.png"), source));
        ASSERT_TRUE(ends(shell(command + " --precision file"), 0));
        EXPECT_FALSE(test::same_picture(picture("b.png"), source, 50));
    }
}

TEST_F(Defaults, OnePlainStepGivesTheSameBytesAtEitherPrecision) {
    write_noise("a.png");
    for (const QString step : {"gaussian:sigma=2", "box:radius=3,iterations=2", "sobel", "resize:width=20 -f flip"}) {
        EXPECT_TRUE(ends(shell(QString("warpshop-cli apply a.png -o b.png -f %1 && warpshop-cli apply a.png -o c.png "
                                       "-f %1 --precision file && cmp b.png c.png")
                                   .arg(step)),
                         0));
    }
}

TEST_F(Defaults, AFileThatHoldsMoreThanItsPictureIsNotReplaced) {
    write_noise("still.jpg");
    for (const QByteArray& more : {QByteArray("\0\0\0\x18"
                                              "ftypmp42video",
                                              17),
                                   QByteArray("\xff\xd8 hdr-gain-map"), QByteArray("DepthMap")}) {
        write("a.jpg", read("still.jpg") + more);
        EXPECT_TRUE(ends(shell("warpshop-cli apply a.jpg -o a.jpg -f invert"), 1, {"not replaced", "another name"}));
        EXPECT_EQ(read("a.jpg"), read("still.jpg") + more);
        EXPECT_TRUE(ends(shell("warpshop-cli apply a.jpg -o b.jpg"), 0, {"not kept"}));
    }
}

TEST_F(Defaults, ALosslessFileStaysSo) {
    const Image source = write_noise("a.png", {37, 23, PixelFormat::rgba8, true});
    for (const QString name : {"a.webp", "a.jxl", "a.avif"}) {
        ASSERT_TRUE(ends(shell(QString("mkdir -p in && warpshop-cli apply a.png --lossless -o in/%1 && warpshop-cli "
                                       "batch in/%1 --output-dir out &&"
                                       "warpshop-cli batch in/%1 --output-dir small --quality 50")
                                   .arg(name)),
                         0));
        EXPECT_TRUE(test::same_picture(picture("out/" + name), source)) << name.toStdString();
        EXPECT_FALSE(test::same_picture(picture("small/" + name), source, 5));
    }
    write_noise("deep.png", {9, 9, PixelFormat::rgba16});
    EXPECT_TRUE(ends(shell("warpshop-cli apply a.png --lossless -o a.jpg"), 2, {"JPEG", "without loss"}));
    EXPECT_TRUE(ends(shell("warpshop-cli apply deep.png --lossless -o a.avif"), 2, {"16 bits"}));
}

TEST_F(Defaults, FloatsThatIntegersCannotHoldAreRefusedWithTheStepToUse) {
    write_floats("a.tif", 100, 4000);
    for (const QString options :
         {"-o b.tif --depth 16", "-o b.png", "-o b.tif -f depth:bits=8", "-o b.jpg --preset web-1600"}) {
        EXPECT_TRUE(
            ends(shell("warpshop-cli apply a.tif " + options), 2, {"100 to 4000", "levels:black=100,white=4000"}));
    }
    write_floats("faint.tif", 0, 1e-6F);
    EXPECT_TRUE(ends(shell("warpshop-cli apply faint.tif -o b.png"), 2, {"levels:black=0,white=1e-06"}));
    EXPECT_EQ(files(), QStringList({"a.tif", "faint.tif"}));
    ASSERT_TRUE(ends(shell("warpshop-cli apply a.tif -o b.tif --depth 16 -f levels:black=100,white=4000"), 0));
    EXPECT_NEAR(picture("b.tif").view().row<uint16_t>(5)[0], 32800, 1);
}

TEST_F(Defaults, LevelsTypedInStoredValuesAreRefusedWithTheirFractions) {
    write_noise("a.png");
    EXPECT_TRUE(ends(shell("warpshop-cli apply a.png -o b.png -f levels:black=10,white=245"), 2,
                     {"0 to 255", "levels:black=0.03922,white=0.9608"}));
    EXPECT_TRUE(ends(shell("warpshop-cli apply a.png -o b.png -f threshold:level=128"), 2, {"threshold:level=0.502"}));
    EXPECT_TRUE(ends(shell("warpshop-cli apply a.png -o b.png -f levels:white=2"), 0));
}

TEST_F(Defaults, ShotsThatShareANameAreAllWritten) {
    uint32_t seed = 0;
    for (const char* name : {"in/IMG_1.BMP", "in/IMG_1.PNG", "in/IMG_1-BMP.png", "more/IMG_1.png"})
        write_noise(name, {9, 9}, ++seed);
    ASSERT_TRUE(
        ends(shell("warpshop-cli batch in more in/IMG_1.PNG --extension png --output-dir out"), 0, {"saved as"}));
    ASSERT_EQ(files("out").size(), 4);
    EXPECT_TRUE(test::same_picture(picture("out/IMG_1.png"), picture("in/IMG_1.PNG")));
    EXPECT_TRUE(test::same_picture(picture("out/IMG_1-BMP-2.png"), picture("in/IMG_1.BMP")));
    EXPECT_TRUE(test::same_picture(picture("out/IMG_1-2.png"), picture("more/IMG_1.png")));
}

TEST_F(Defaults, ATiffForPrintIsTagged) {
    write_noise("a.jpg");
    ASSERT_TRUE(ends(shell("warpshop-cli apply a.jpg -o a.tif"), 0));
    EXPECT_TRUE(mentions(shell("exiftool -ProfileDescription a.tif").out, {"sRGB"}));
}

TEST_F(Defaults, ShortMemoryIsAnErrorInJpegXl) {
    write_noise("a.bmp", {1500, 1000});
    int refusals = 0;
    for (int megabytes = 300; megabytes <= 1200; megabytes += 60) {
        const QString limit = QString("ulimit -v %1; ").arg(megabytes * 1024);
        if (shell(limit + "warpshop-cli apply a.bmp -o b.bmp --device cpu").status != 0) continue;
        for (const QString options : {"", " --lossless"}) {
            const Outcome outcome = shell(limit + "warpshop-cli apply a.bmp -o a.jxl --device cpu" + options);
            if (outcome.status != 0) {
                EXPECT_TRUE(ends(outcome, 1, {"memory"})) << megabytes;
                ++refusals;
            }
        }
    }
    if (refusals == 0) GTEST_SKIP() << "no limit let the program start and left it short";
}

}  // namespace
}  // namespace warpshop
