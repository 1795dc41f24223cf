// RAW files and HDR photographs, from the file to the saved picture.

#include <span>

#include "gpu/core/pixel_difference.h"
#include "tests/app/cli/cli_test.h"
#include "tests/support/test_data.h"

namespace warpshop {
namespace {

class RawFiles : public CliTest {
protected:
    void SetUp() override { WARPSHOP_NEED_TEST_DATA(); }

    static QString given(const QString& name) { return QString::fromStdString(test::test_data(name.toStdString())); }

    Image developed(const QString& input, const QStringList& steps = {}, const QString& output = "out.png") const {
        QStringList words{"apply", input, "-o", path(output), "--device", "cpu"};
        for (const QString& step : steps) words += step.startsWith('-') ? step.split(' ') : QStringList{"-f", step};
        EXPECT_TRUE(ends(run(words), 0));
        return picture(output);
    }
    Image of_case(const QString& name, QStringList steps = {}) const {
        return developed(given("cases/" + name), steps << "--depth 8");
    }
    /// A DNG of middle gray, with these tags in place of its usual ones.
    QString gray_dng(const QString& tags) const {
        write("make.py", QString(R"(import numpy, struct, tifffile
ratio = lambda *values: [part for value in values for part in (round(value * 1000), 1000)]
opcode = lambda kind, body: struct.pack('>5I', 1, kind, 0, 0, len(body)) + body
tags = {271: ('s', 0, 'Test'), 272: ('s', 0, 'Test'), 33421: ('H', 2, (2, 2)), 33422: ('B', 4, (0, 1, 1, 2)),
        50706: ('B', 4, (1, 4, 0, 0)), 50728: ('2I', 3, ratio(.5, 1, .625)),
        50721: ('2i', 9, ratio(.7, -.1, -.08, -.5, 1.3, .2, -.1, .2, .6))}
for tag, value in {%1}.items(): tags[tag] = (7, len(value), value) if isinstance(value, bytes) else value
sensor = numpy.tile([[5898, 11796], [11796, 7373]], (40, 60)).astype('u2')
tifffile.imwrite('in.dng', sensor, photometric=32803, metadata=None, extratags=[(k, *v) for k, v in tags.items()])
)")
                             .arg(tags)
                             .toUtf8());
        EXPECT_TRUE(ends(shell("/usr/bin/python3 make.py"), 0));
        return path("in.dng");
    }

    static testing::AssertionResult shows(const Image& image, int x, int y, std::array<float, 3> color) {
        const Levels found = read_levels(image.view(), x, y);
        if (std::ranges::equal(color, std::span(found.c, 3),
                               [](float one, float other) { return std::abs(one - other) <= 2; }))
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << found.c[0] << ' ' << found.c[1] << ' ' << found.c[2];
    }
    static constexpr std::array<float, 3> middle_gray{118, 118, 118};
};

TEST_F(RawFiles, KeepBrightColoursAndMakeSaturatedOnesGray) {
    EXPECT_TRUE(shows(of_case("bright_red.dng", {"look:curve=none", "exposure:stops=-2"}), 100, 30, {177, 54, 40}));
    const Image lowered = of_case("low_saturation.dng", {"exposure:stops=-2"});
    const float green = read_levels(lowered.view(), 500, 128).c[1];
    EXPECT_LT(green, 245);
    EXPECT_TRUE(shows(lowered, 500, 128, {green, green, green}));
}

TEST_F(RawFiles, FollowTheDngSpecification) {
    EXPECT_TRUE(shows(of_case("white_as_xy.dng"), 20, 64, middle_gray));
    const Image evened = of_case("gain_map.dng");
    EXPECT_TRUE(shows(evened, 160, 120, middle_gray));
    EXPECT_TRUE(shows(evened, 2, 2, middle_gray));
    const ImageInfo cropped = of_case("default_crop.dng").info();
    EXPECT_EQ(std::pair(cropped.width, cropped.height), std::pair(352, 198));
    EXPECT_TRUE(shows(of_case("float_deflate.dng"), 10, 10, middle_gray));

    const Image ramp = developed(given("cases/monochrome.dng"));
    for (int x = 1; x < ramp.info().width; ++x)
        ASSERT_GT(read_levels(ramp.view(), x, 64).c[1], read_levels(ramp.view(), x - 1, 64).c[1]) << x;
}

TEST_F(RawFiles, HeedExposureOrientationAndOpcodes) {
    const auto shown = [&](const QString& tags) { return developed(gray_dng(tags), {"--depth 8"}); };
    const float brighter = read_levels(shown("50730: ('2i', 1, (1, 1))").view(), 9, 9).c[1];
    EXPECT_NEAR(brighter, 171, 3);
    for (int orientation = 1; orientation <= 8; ++orientation) {
        const Image turned =
            shown(QString("274: ('H', 1, %1), 50719: ('H', 2, (3, 1)), 50720: ('H', 2, (101, 70))").arg(orientation));
        EXPECT_EQ(turned.info().width, orientation < 5 ? 101 : 70);
        EXPECT_TRUE(shows(turned, 30, 30, middle_gray)) << orientation;
    }
    const Image doubled = shown("51009: opcode(8, struct.pack('>9I2d', 0, 0, 40, 120, 0, 1, 1, 1, 1, 0, 2))");
    EXPECT_TRUE(shows(doubled, 60, 10, {brighter, brighter, brighter}));
    EXPECT_TRUE(shows(doubled, 60, 70, middle_gray));
    const Image lit = shown("51022: opcode(3, struct.pack('>7d', 1, 0, 0, 0, 0, .5, .5))");
    EXPECT_TRUE(shows(lit, 0, 0, {brighter, brighter, brighter}));
    EXPECT_TRUE(shows(lit, 60, 40, middle_gray));
}

TEST_F(RawFiles, WithAbsurdTagsAreRefused) {
    for (const auto& [tags, cause] :
         {std::pair{"50728: ('2I', 3, (0, 1, 1, 1, 1, 1))", "white balance"},
          {"50721: ('2i', 9, ratio(*[1] * 9))", "colour matrix"},
          {"50730: ('2i', 1, (900, 1))", "baseline exposure"},
          {"50714: ('H', 1, 900), 50717: ('H', 1, 800)", "black and white levels"},
          {"50719: ('H', 2, (500, 0)), 50720: ('H', 2, (50, 50))", "crop"},
          {"51009: opcode(9, struct.pack('>10I4dI', 0, 0, 80, 120, 0, 1, 1, 1, 9999999, 9999999, 1, 1, 0, 0, 1))",
           "opcodes"},
          {"51022: opcode(1, struct.pack('>I8d', 1, 1, -5, 0, 0, 0, 0, .5, .5))", "opcodes"}}) {
        EXPECT_TRUE(ends(run({"apply", gray_dng(tags), "-o", path("no.png")}), 1, {"in.dng", cause}));
    }
}

TEST_F(RawFiles, WithASidecarOfFormat2KeepTheirFrameAndLackALook) {
    write("a.dng", read(given("cases/default_crop.dng")));
    write("a.dng.warpshop.json", R"({"warpshop": 2, "steps": [{"filter": "exposure", "parameters": {"stops": 1}}]})");
    const Image old = developed(path("a.dng"), {"--edits", "--depth 8"});
    EXPECT_EQ(old.info().width, 360);
    EXPECT_TRUE(shows(old, 99, 99, {162, 162, 162}));
}

TEST_F(RawFiles, AnHdrPhotographStaysSoOrIsRolledOff) {
    const QString patches = given("cases/pq_patches.avif");
    const Image light = load_picture(patches).image;
    const auto patch = [](const Image& image, int index) {
        return read_levels(image.view(), image.info().width * (2 * index + 1) / 6, image.info().height / 2).c[1];
    };
    for (const char* name : {"out.avif", "out.jxl"}) {
        const Image again = developed(patches, {}, name);
        EXPECT_TRUE(load_picture(path(name)).metadata.origin.capture) << name;
        for (int index = 0; index < 3; ++index) EXPECT_NEAR(patch(again, index) / patch(light, index), 1, 0.02) << name;
    }
    const Image rolled_off = developed(patches, {}, "out.jpg");
    EXPECT_NEAR(patch(rolled_off, 0), 186, 3);
    EXPECT_GT(patch(rolled_off, 2), patch(rolled_off, 1) + 5);
}

}  // namespace
}  // namespace warpshop
