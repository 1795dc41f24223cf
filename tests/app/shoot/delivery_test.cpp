#include <QImage>

#include "app/files/qt_image.h"
#include "app/files/xmp_sidecars.h"
#include "app/recipe/versions.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/filters/registry.h"
#include "tests/app/cli/cli_test.h"

namespace warpshop {
namespace {

class Delivery : public CliTest {
protected:
    void write_flat(const QString& name, QSize size, const QColor& color) const {
        QImage image(size, color.alpha() == 255 ? QImage::Format_RGB32 : QImage::Format_ARGB32);
        image.fill(color);
        save_picture(path(name), from_qimage(image).image.view());
    }
    /// Of `in.png` through these options.
    QImage result(const QString& options) const {
        EXPECT_TRUE(ends(shell("warpshop-cli apply in.png -o out.png " + options), 0));
        const QImage image = to_qimage(picture("out.png").view());
        return image.convertToFormat(QImage::Format_ARGB32);
    }
    static QRect changed_in(const QImage& image, QRgb ground = qRgb(0, 0, 0)) {
        QRect box;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                if (image.pixel(x, y) != ground) box |= QRect(x, y, 1, 1);
            }
        }
        return box;
    }
    QString tags(const QString& arguments) const { return shell("exiftool -s3 " + arguments).out.simplified(); }
};

TEST_F(Delivery, AnOverlayKeepsItsPixelsAtItsOwnSizeAndIsAveragedWhenSmall) {
    write_flat("in.png", {200, 100}, Qt::black);
    const Image logo = write_noise("logo.png", {51, 21});
    const QImage placed = result("-f overlay:file=logo.png,width=0.255,x=0.3");
    EXPECT_EQ(changed_in(placed), QRect(35, 40, 51, 21));
    EXPECT_EQ(placed.copy(35, 40, 51, 21), to_qimage(logo.view()).convertToFormat(QImage::Format_ARGB32));
    EXPECT_EQ(changed_in(result("-f overlay:file=logo.png,width=0.2,angle=90")).size(), QSize(16, 40));
    write_noise("fine.png", {2000, 2000});
    EXPECT_NEAR(qGreen(result("-f overlay:file=fine.png,width=0.1").pixel(100, 50)), 127.5, 3);
}

TEST_F(Delivery, AnOverlayBlendsOnlyWhereItLiesAndKeepsItsColours) {
    write_flat("in.png", {200, 100}, QColor(100, 100, 100));
    write_flat("logo.png", {10, 10}, QColor(255, 0, 51, 102));
    const QImage multiplied = result("-f overlay:file=logo.png,blend=multiply,opacity=0.5");
    EXPECT_EQ(changed_in(multiplied, qRgb(100, 100, 100)), QRect(75, 25, 50, 50));
    EXPECT_EQ(multiplied.pixel(100, 50), qRgb(100, 80, 84));
    write_flat("logo.png", {10, 10}, QColor(200, 50, 20));
    ASSERT_TRUE(ends(shell("warpshop-cli apply logo.png -o wide.png --depth 16 --output-profile display-p3"), 0));
    const QRgb color = result("-f overlay:file=wide.png").pixel(100, 50);
    EXPECT_LE(std::abs(qRed(color) - 200) + std::abs(qGreen(color) - 50) + std::abs(qBlue(color) - 20), 2);
    write("bad.png", "no picture");
    EXPECT_TRUE(
        ends(run({"apply", "in.png", "-o", "x.png", "-f", "overlay:file=bad.png"}), 2, {"bad.png': it is not a PNG"}));
}

TEST_F(Delivery, TextIsPlainInAnyScriptAndWhatIsMissingIsNamed) {
    write_flat("in.png", {1000, 400}, Qt::black);
    const QRect capital = changed_in(result("-f 'text:text=H,size=0.1,font=DejaVu Sans,x=0.25'"));
    EXPECT_NEAR(capital.height(), 73, 2);
    EXPECT_NEAR(capital.center().x(), 250, 2);
    EXPECT_GT(changed_in(result("-f 'text:text=<b>H</b>,size=0.1'")).width(), 6 * capital.width());
    // Two Arabic letters join into one that is narrower than they are apart.
    EXPECT_LT(changed_in(result("-f text:text=لا,size=0.1")).width(),
              changed_in(result("-f text:text=ال,size=0.1")).width());
    EXPECT_TRUE(ends(run({"apply", "in.png", "-o", "x.png", "-f", "text:text=a,font=No Such Bold"}), 2,
                     {"'No Such Bold' is not installed"}));
    EXPECT_TRUE(ends(run({"apply", "in.png", "-o", "x.png", "-f", "text:text=a\U0010FFF0"}), 2, {"U+10FFF0"}));
    for (const char* text : {"a, b,,c", " x=1,y=2 ", "\"quoted\" \\", "two\nlines,"}) {
        Step step = parse_step("text:x=0.1");
        step.set("text", text);
        EXPECT_EQ(parse_step(format_step(step)), step) << text;
    }
    EXPECT_EQ(parse_step("text:text=Rome, 2026,y=0.9").text("text"), "Rome, 2026");
}

TEST_F(Delivery, ADrawingStaysOnItsSubjectThroughACrop) {
    write_flat("in.png", {400, 200}, Qt::black);
    const QString box = " -f draw:shape=box,x1=0.5,y1=0.25,x2=0.75,y2=0.75,thickness=0.01";
    EXPECT_EQ(changed_in(result(box)), QRect(198, 48, 104, 104));
    EXPECT_EQ(changed_in(result("-f crop:x=150,y=20" + box)), QRect(48, 28, 104, 104));
}

TEST_F(Delivery, AWatermarkLiesWholeInItsCornerOfAnyShape) {
    write_flat("logo.png", {30, 40}, Qt::white);
    for (const QSize size : {QSize(900, 600), QSize(300, 1500), QSize(3000, 200)}) {
        write_flat("in.png", size, Qt::black);
        const QImage marked = result("--long-edge 600 --watermark logo.png --watermark-text '© The studio, 2026'");
        const QRect mark = changed_in(marked);
        EXPECT_TRUE(marked.rect().adjusted(1, 1, -1, -1).contains(mark));
        EXPECT_GT(mark.right(), marked.width() * 0.9);
        EXPECT_GT(mark.bottom(), marked.height() * 0.85);
    }
    EXPECT_TRUE(ends(run({"batch", "in.png", "--output-dir", "o", "--watermark", "gone.png"}), 2, {"gone.png"}));
}

TEST_F(Delivery, TheFileStatesItsResolutionAndItsProfile) {
    write_flat("in.png", {30, 20}, QColor(255, 0, 0));
    shell("exiftool -q -overwrite_original -EXIF:XResolution=72 -EXIF:YResolution=72 -EXIF:ColorSpace=sRGB in.png");
    for (const char* name : {"a.jpg", "a.tif", "a.webp"}) {
        ASSERT_TRUE(ends(run({"apply", "in.png", "-o", name, "--dpi", "300", "--output-profile", "adobe-rgb"}), 0));
        EXPECT_EQ(load_picture(path(name)).metadata.resolution, (Resolution{300, 300})) << name;
        EXPECT_TRUE(mentions(tags(QString("-EXIF:XResolution -EXIF:ColorSpace -ProfileDescription ") + name),
                             {"300 Uncalibrated", "Adobe RGB"}))
            << name;
    }
    EXPECT_EQ(read_levels(picture("a.tif").view(), 0, 0).c[0], 219);
    shell("exiftool -b -ICC_Profile a.tif >own.icc");
    EXPECT_EQ(qRed(result("--output-profile own.icc").pixel(0, 0)), 219);
    EXPECT_EQ(result("--output-profile display-p3").pixel(0, 0), qRgb(234, 51, 35));
    EXPECT_TRUE(ends(run({"apply", "in.png", "-o", "a.ppm", "--output-profile", "display-p3"}), 2, {"cannot hold"}));
    EXPECT_TRUE(ends(run({"apply", "in.png", "-o", "b.png", "--output-profile", "p3"}), 2, {"'p3'", "display-p3"}));
}

TEST_F(Delivery, PresetsRatingsNamesAndVersionsWorkTogether) {
    for (const char* name : {"in/a.jpg", "in/{date}.jpg", "in/z.jpg"}) write_noise(name, {2100, 30});
    write_rating({path("in/z.jpg")}, {}, {3});
    write_rating({path("in/{date}.jpg")}, {}, {5});
    write_rating({path("in/a.jpg")}, {}, {2});
    shell("exiftool -q -overwrite_original -DateTimeOriginal='2026:05:01 23:59:00' in/*.jpg");
    keep_version(path("in/z.jpg"), "../B&W", fingerprint_of(path("in/z.jpg")), {{parse_step("grayscale")}});
    ASSERT_TRUE(ends(shell("warpshop-cli batch in --output-dir out --export web --export Print --min-rating 3 "
                           "--versions --name '{date}_{number}-{name}'"),
                     0));
    EXPECT_EQ(files("out/Web"),
              (QStringList{"2026-05-01_001-{date}.jpg", "2026-05-01_002-z-.._B&W.jpg", "2026-05-01_002-z.jpg"}));
    EXPECT_EQ(tags("-ImageWidth -Rating out/Web/*-z.jpg"), "2048 3");
    EXPECT_EQ(tags("-ImageWidth -XResolution -BitsPerSample out/Print/*-z.tif"), "2100 300 16 16 16");
    EXPECT_TRUE(picture("out/Web/2026-05-01_002-z-.._B&W.jpg").info().is_gray());
}

TEST_F(Delivery, AVersionDoesNotShowWhatWasHiddenLater) {
    write_noise("a.png");
    keep_version(path("a.png"), "early", fingerprint_of(path("a.png")), {{parse_step("grayscale")}});
    save_recipe(path("a.png.warpshop.json"), {.stack = {{parse_step("fill")}}});
    EXPECT_TRUE(ends(run({"batch", "a.png", "--edits", "--versions", "--output-dir", "out"}), 1, {"would show"}));
    EXPECT_EQ(files("out"), QStringList("a.png"));
}

TEST_F(Delivery, ANameCannotLeadOutOfTheFolder) {
    write_noise("in/a.png");
    for (const char* name : {"../{name}", "/tmp/x", "..", "a\\..\\b", ".{name}", "{nmae}", "a\nb"})
        EXPECT_TRUE(ends(run({"batch", "in", "--output-dir", "out", "--name", name}), 2, {"the name"})) << name;
    EXPECT_EQ(files(), QStringList("in"));
    write_noise("in/b.png");
    ASSERT_TRUE(ends(run({"batch", "in", "--output-dir", "out", "--name", "same"}), 0));
    EXPECT_EQ(files("out"), (QStringList{"same-2.png", "same.png"}));
}

}  // namespace
}  // namespace warpshop
