// What a user has hidden does not leave by the command line.

#include "app/recipe/sidecar.h"
#include "tests/app/cli/cli_test.h"
#include "tests/support/stacks.h"

namespace warpshop {
namespace {

class Hidden : public CliTest {
protected:
    static Step over_the_face(const char* text) {
        Step step = parse_step(text);
        step.set_mask({{.form = Form::rectangle, .from = {0.25, 0.25}, .to = {0.75, 0.75}}});
        return step;
    }

    /// Gives the picture as the window would show it.
    Image hide_face_in(const QString& name, uint32_t seed = 1) const {
        const Image source = write_noise(name, {64, 48}, seed);
        write_sidecar(new_sidecar(path(name)), fingerprint_of(path(name)), {{over_the_face("fill")}});
        return test::apply_on_cpu(source, {over_the_face("fill")});
    }

    Outcome apply_step(const QString& input, const QByteArray& step, const QString& more = {}) const {
        write("step.json", R"({"warpshop": 3, "steps": [)" + step + "]}");
        return shell("warpshop-cli apply " + input + " --recipe step.json -o out.png " + more);
    }

    QString tags_of(const QString& name) const { return shell("exiftool -a -u -G1 -S --System:all " + name).out; }
};

TEST_F(Hidden, APictureIsRefusedUntilAFlagSaysWhatToDo) {
    const Image shown = hide_face_in("in/a.png");
    write_noise("in/b.png", {9, 9}, 2);
    write_sidecar(new_sidecar(path("in/b.png")), fingerprint_of(path("in/b.png")), {test::stack_of({"invert"})});
    EXPECT_TRUE(ends(shell("warpshop-cli batch in --output-dir out"), 1,
                     {"a.png.warpshop.json hide", "--no-edits", "b.png.warpshop.json are not applied"}));
    EXPECT_EQ(files("out"), QStringList("b.png"));
    EXPECT_TRUE(ends(shell("warpshop-cli apply in/a.png -o x.png --preset web-1600"), 1, {"--edits"}));
    ASSERT_TRUE(ends(
        shell("warpshop-cli apply in/a.png -o with.png --edits && warpshop-cli apply in/a.png -o bare.png --no-edits"),
        0));
    EXPECT_TRUE(test::same_picture(picture("with.png"), shown));
    EXPECT_TRUE(test::same_picture(picture("bare.png"), picture("in/a.png")));
    EXPECT_TRUE(ends(shell("warpshop-cli apply in/a.png -o x.png --edits --no-edits"), 2));
}

TEST_F(Hidden, TheEditsFollowTheirPicture) {
    for (const char* change :
         {"mv a.png b.png", "ln -s a.png b.png", "ln a.png b.png", "mkdir x && mv a.png* x && ln -s x/a.png b.png",
          "mv a.png b.png && exiftool -q -overwrite_original -Rating=5 b.png",
          "mv a.png b.png && mv a.png.warpshop.json b.png.warpshop.json", "mv a.png b.png && convert rose: a.png"}) {
        ASSERT_TRUE(ends(shell("rm -rf ./*"), 0));
        const Image shown = hide_face_in("a.png");
        ASSERT_TRUE(ends(shell(change), 0));
        EXPECT_TRUE(ends(shell("warpshop-cli apply b.png -o out.png"), 1, {"hide"})) << change;
        ASSERT_TRUE(ends(shell("warpshop-cli apply b.png -o out.png --edits"), 0)) << change;
        EXPECT_TRUE(test::same_picture(picture("out.png"), shown)) << change;
    }
}

TEST_F(Hidden, ACopyStartsAfreshAndALinkFromAfarIsRefused) {
    hide_face_in("a.png");
    ASSERT_TRUE(ends(shell("touch a.png && cp a.png b.png && warpshop-cli apply b.png -o out.png --edits"), 0));
    EXPECT_TRUE(test::same_picture(picture("out.png"), picture("a.png")));
    EXPECT_TRUE(
        ends(shell("mkdir x && ln a.png x && warpshop-cli apply x/a.png -o out.png --edits"), 1, {"hard link"}));
}

TEST_F(Hidden, ASidecarThatIsAlsoTheRecipeIsAppliedOnce) {
    const Image source = write_noise("a.png");
    const Image once = test::apply_on_cpu(source, test::stack_of({"invert"}));
    for (const QString flag : {"--edits", "", "--no-edits"}) {
        ASSERT_TRUE(ends(shell("rm -rf ./*"), 0));
        write_noise("a.png");
        write_sidecar(new_sidecar(path("a.png")), fingerprint_of(path("a.png")), {test::stack_of({"invert"})});
        const QString options = flag + " --recipe a.png.warpshop.json";
        EXPECT_TRUE(ends(shell("warpshop-cli batch a.png --output-dir out " + options), 0));
        EXPECT_TRUE(test::same_picture(picture("out/a.png"), once));
        EXPECT_TRUE(ends(shell("warpshop-cli apply a.png -o a.png " + options), 0));
        EXPECT_TRUE(ends(shell("warpshop-cli apply a.png -o a.png " + options), 1));
        EXPECT_TRUE(test::same_picture(picture("a.png"), once));
    }
}

TEST_F(Hidden, AStepThatCoversNoPixelIsAnError) {
    write_noise("a.png");
    for (const QByteArray filter : {"fill", "pixelate", "gaussian"}) {
        for (
            const QByteArray shape :
            {R"({"shape": "rectangle", "from": [30, 20], "to": [60, 50]})",
             R"({"shape": "brush", "strokes": [{"radius": 0.05, "points": [[30, 20], [60, 20]]}]})",
             R"({"shape": "rectangle", "from": [0, 0], "to": [0.2, 0.2]}, {"shape": "ellipse", "center": [50, 50], "radii": [0.1, 0.1]})"}) {
            EXPECT_TRUE(ends(apply_step("a.png", R"({"filter": ")" + filter + R"(", "mask": [)" + shape + "]}"), 2,
                             {filter, "covers no pixel"}));
        }
    }
    EXPECT_FALSE(files().contains("out.png"));
}

TEST_F(Hidden, PixelateLeavesAboutEightSquaresAtAnySize) {
    for (const int side : {160, 2400}) {
        write_noise("a.bmp", {side, side, PixelFormat::rgba8});
        ASSERT_TRUE(ends(
            apply_step(
                "a.bmp",
                R"({"filter": "pixelate", "mask": [{"shape": "rectangle", "from": [0.25, 0.25], "to": [0.75, 0.75]}]})"),
            0));
        const Image result = picture("out.png");
        int squares = 1;
        const uint32_t* row = result.view().row<uint32_t>(side / 2);
        for (int x = side / 4 + 2; x < 3 * side / 4 - 1; ++x) squares += row[x] != row[x - 1] ? 1 : 0;
        EXPECT_LE(squares, 9) << side;
        EXPECT_GE(squares, 2) << side;
    }
}

TEST_F(Hidden, NothingUnderASoftBrushCanBeBroughtBack) {
    write_noise("a.png", {200, 200});
    ASSERT_TRUE(ends(apply_step("a.png", R"({"filter": "fill", "mask": [{"shape": "brush", "strokes": [
        {"radius": 0.1, "hardness": 0.2, "flow": 0.5, "points": [[0.1, 0.5, 0.3], [0.9, 0.5, 0.3]]}]}]})"),
                     0));
    const Image result = picture("out.png");
    for (int y = 82; y < 118; ++y) {
        for (int x = 20; x < 180; ++x) ASSERT_EQ(result.view().row<uint32_t>(y)[x], 0xff000000) << x << ' ' << y;
    }
}

TEST_F(Hidden, NoMetadataTellsWhatIsGone) {
    write("tags.xmp",
          R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/" xmlns:ps="http://ns.adobe.com/photoshop/1.0/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:g="http://ns.adobe.com/xap/1.0/g/img/"
 xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" xmlns:own="http://example.org/own/" xmp:Rating="4" own:Seen="SECRET1" ps:History="SECRET2">
<r:Regions rdf:parseType="Resource"><r:RegionList><rdf:Bag><rdf:li r:Name="Zelda Quux" r:Type="Face"/></rdf:Bag></r:RegionList></r:Regions>
<ps:TextLayers><rdf:Bag><rdf:li ps:LayerName="l" ps:LayerText="SECRET3"/></rdf:Bag></ps:TextLayers>
<xmp:Thumbnails><rdf:Alt><rdf:li g:image="SECRET4"/></rdf:Alt></xmp:Thumbnails>
<ext:PersonInImage><rdf:Bag><rdf:li>Yorick</rdf:li></rdf:Bag></ext:PersonInImage>
<dc:subject><rdf:Bag><rdf:li>beach</rdf:li><rdf:li>Zelda Quux</rdf:li></rdf:Bag></dc:subject>
<dc:description><rdf:Alt><rdf:li xml:lang="x-default">Zelda swims</rdf:li></rdf:Alt></dc:description>
</rdf:Description></rdf:RDF></x:xmpmeta>)");
    ASSERT_TRUE(ends(shell("convert rose: a.jpg && exiftool -q -overwrite_original '-xmp<=tags.xmp' "
                           "-IPTC:Keywords=Yorick -IPTC:Keywords=sand "
                           "-EXIF:ImageDescription='With Zelda' -EXIF:XPKeywords=Yorick -EXIF:Artist='Photographer "
                           "Quux' -Comment='Yorick laughs' a.jpg"),
                     0));
    for (const Step& step :
         {over_the_face("fill"), over_the_face("pixelate"), over_the_face("gaussian"), parse_step("crop:width=20")}) {
        save_recipe(path("hide.json"), {.stack = {{step}}});
        for (const QString name : {"out.jpg", "out.png", "out.tif", "out.webp"}) {
            ASSERT_TRUE(
                ends(shell("warpshop-cli apply a.jpg --recipe hide.json -o " + name), 0, {"may tell what is hidden"}));
            for (const char* secret : {"SECRET", "Zelda", "Yorick"}) {
                EXPECT_FALSE(read(name).contains(secret) || tags_of(name).contains(secret))
                    << secret << " in " << name.toStdString();
            }
            EXPECT_TRUE(mentions(tags_of(name), {"Rating: 4", "beach", "Photographer Quux"}));
        }
    }
    ASSERT_TRUE(ends(shell("warpshop-cli apply a.jpg -f invert -o out.jpg"), 0));
    EXPECT_TRUE(mentions(tags_of("out.jpg"), {"RegionName: Zelda Quux", "SECRET1", "SECRET3", "Yorick laughs"}));
}

TEST_F(Hidden, TheWebPresetLeavesOutThePlaceAndTheCamerasNumbers) {
    ASSERT_TRUE(ends(
        shell(
            "convert rose: a.jpg && exiftool -q -overwrite_original -GPSLatitude=51 -XMP:City=Leeds -SerialNumber=SN1 "
            "-LensSerialNumber=SN2 -XMP-aux:SerialNumber=SN3 -OwnerName=Owen -Copyright=Mine -ISO=200 a.jpg"),
        0));
    ASSERT_TRUE(
        ends(shell("warpshop-cli apply a.jpg --preset web-1600 -o web.jpg && warpshop-cli apply a.jpg -o plain.jpg &&"
                   "warpshop-cli apply a.jpg --preset web-1600 --strip none -o all.jpg"),
             0));
    for (const char* secret : {"GPSLatitude", "Leeds", "SN1", "SN2", "SN3", "Owen"}) {
        EXPECT_FALSE(tags_of("web.jpg").contains(secret)) << secret;
        EXPECT_TRUE(tags_of("plain.jpg").contains(secret) && tags_of("all.jpg").contains(secret)) << secret;
    }
    EXPECT_TRUE(mentions(tags_of("web.jpg"), {"Mine", "ISO: 200"}));
}

}  // namespace
}  // namespace warpshop
