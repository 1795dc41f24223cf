#include <QClipboard>
#include <QComboBox>
#include <QListWidget>
#include <QSettings>

#include "app/files/qt_image.h"
#include "app/files/xmp_sidecars.h"
#include "app/recipe/versions.h"
#include "tests/support/test_data.h"
#include "tests/ui/window/editor_test.h"
#include "ui/filmstrip/filmstrip.h"
#include "ui/shoot/loupe.h"

namespace warpshop {
namespace {

class Shoot : public EditorTest {
protected:
    void SetUp() override { QSettings().setValue("window/kind", "photo"); }

    QListView* grid() const { return control<QListView>("Grid of pictures"); }
    void wait_for_shots(int count) const {
        wait_until("the shots are listed", [&, shots = grid()->model()] { return shots->rowCount() == count; });
    }
    void wait_for_picture(const QString& name) {
        wait_until(qPrintable(name + " is open"), [&] { return document.source().name == name; });
        settle();
    }
    void choose(const QString& box, const QString& keys) {
        click(control<QComboBox>(box));
        press(keys + " Return");
    }
    void cull(int count) {
        start();
        press("ctrl+g");
        choose_file(".");
        wait_for_shots(count);
    }
    int stars_of(const QString& name) const { return rating_of(shot_of(path(name))).stars; }
    const Step& last_step() const { return document.steps().back(); }
};

TEST_F(Shoot, TwoHundredFilesAreCulledToTwentyAndDelivered) {
    WARPSHOP_NEED_TEST_DATA();
    // Of each four shots, one is a RAW with its JPEG, one a RAW, and two are JPEG files.
    const QString images = QString::fromStdString(test::test_data("images/"));
    save_picture(path("first.jpg"), picture(images + "photos/coffee.png").view());
    ASSERT_TRUE(QFile::copy(images + "raw/nikon_d2h.nef", path("first.nef")));
    run_shell(
        "for n in $(seq 100 259); do [ $((n % 4)) -gt 1 ] || cp first.nef $n.NEF; [ $((n % 4)) = 1 ] || cp first.jpg "
        "$n.JPG; done; rm -f first.*; "
        "sha256sum * >.sums");
    ASSERT_EQ(files().size(), 201);
    cull(160);
    press("e");
    QString keys;
    for (int shot = 0; shot < 160; ++shot) keys += shot % 7 == 0 && shot < 140 ? '4' : shot % 2 == 0 ? 'x' : '1';
    type(keys);
    settle();
    take_screenshot("cull-one");
    press("g");
    take_screenshot("cull-grid");
    choose("Show", "End Up");
    wait_for_shots(20);

    press("Home Return");
    wait_for_picture("100.NEF");
    enter_number("Colour: Saturation", "-100");
    press("ctrl+alt+c");
    click(&canvas());
    press("ctrl+a ctrl+alt+v");
    settle();
    for (const char* name : {"107.JPG", "114.JPG"}) {
        press("ctrl+Right");
        wait_for_picture(name);
        enter_number("Colour: Saturation", "10");
    }
    take_screenshot("cull-edit");
    press("ctrl+g ctrl+a ctrl+e");
    auto* presets = control<QListWidget>("Export presets");
    press("alt+p Down space alt+k");
    type("(c) The studio");
    press("alt+e");
    type("trip-{number}");
    press("alt+p Down space");
    EXPECT_EQ(presets->item(0)->checkState(), Qt::Unchecked);
    take_screenshot("export");
    EXPECT_TRUE(mentions(run_batch_dialog(), {"40 saved"}));

    ASSERT_EQ(files("export/Web").size(), 20);
    ASSERT_EQ(files("export/Print").size(), 20);
    QStringList colored;
    for (const QString& name : files("export/Print")) {
        const Picture print = load_picture(path("export/Print/" + name));
        EXPECT_EQ(print.metadata.resolution, (Resolution{300, 300}));
        EXPECT_EQ(rating_in(print.metadata.xmp), Rating{4});
        const QColor middle = to_qimage(print.image.view(), print.metadata)
                                  .scaled(1, 1, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                                  .pixelColor(0, 0);
        if (middle.hsvSaturation() > 10) colored += name;
    }
    EXPECT_EQ(colored, (QStringList{"107.tif", "114.tif"}));
    EXPECT_EQ(picture("export/Web/trip-001.jpg").info().width, 2048);
    // The preset has kept its name and its watermark, and the command line gives the same.
    run_shell(
        "sha256sum --quiet -c .sums && warpshop-cli batch 100.NEF 107.JPG --edits --export web --device cpu "
        "--output-dir typed && "
        "cmp typed/Web/trip-002.jpg export/Web/trip-002.jpg && "
        "warpshop-cli batch 107.JPG --edits --export web --watermark-text '' --device cpu --output-dir bare && "
        "! warpshop-cli compare bare/Web/trip-001.jpg export/Web/trip-002.jpg >/dev/null");
    QDir(qEnvironmentVariable("XDG_DATA_HOME") + "/warpshop/exports").removeRecursively();
}

TEST_F(Shoot, TwoAreComparedAndTheKeysActOnOne) {
    for (const char* name : {"a.png", "b.png", "c.png"}) write_noise(name, {2000, 1500});
    cull(3);
    QString shown;
    press("c");
    QObject::connect(control<Loupe>("Loupe"), &Loupe::painted_sharp, window.get(),
                     [&](const QString& file) { shown = file; });
    press("2 z");
    wait_until("the next is shown", [&] { return shown == path("c.png"); });
    press("Up 5");
    settle();
    // The left one has gone on to b, and stays there, since c is on the right.
    press("Right");
    EXPECT_EQ(window->findChild<Filmstrip*>()->currentIndex().data(), "b.png");
    settle();
    take_screenshot("cull-two");
    EXPECT_EQ((QList{stars_of("a.png"), stars_of("b.png"), stars_of("c.png")}), (QList{5, 2, 0}));
    press("g");
    choose("Order", "End");
    press("End 7");
    settle();
    EXPECT_EQ(rating_of({path("c.png")}).label, "Yellow");
    press("ctrl+a x ctrl+z");
    settle();
    EXPECT_FALSE(document.is_open());
    EXPECT_EQ((QList{stars_of("a.png"), stars_of("b.png"), stars_of("c.png")}), (QList{5, 2, 0}));
    quit();
}

TEST_F(Shoot, TheOpenPictureIsRatedRenamedAndTrashedWithItsEdits) {
    for (const char* name : {"a.png", "b.png"}) write_noise(name, {300, 200}, *name);
    QDir().mkpath(qEnvironmentVariable("XDG_DATA_HOME"));
    start();
    window->open(path("a.png"));
    wait_for_picture("a.png");
    wait_until("the folder is listed", [&] { return control<QListView>("Filmstrip")->model()->rowCount() == 2; });
    press("ctrl+a 3 ctrl+Right");
    wait_for_picture("b.png");
    press("ctrl+Left");
    wait_for_picture("a.png");
    press("ctrl+bracketleft F2");
    type("turned");
    press("Return");
    wait_for_picture("turned.png");
    EXPECT_EQ(files(), (QStringList{"b.png", "turned.png", "turned.png.warpshop.json", "turned.png.xmp"}));
    EXPECT_EQ(result().info().height, 300);
    EXPECT_EQ(stars_of("turned.png"), 3);
    action("Move to Trash")->trigger();
    press("alt+t");
    wait_for_picture("b.png");
    EXPECT_EQ(files(), QStringList("b.png"));
}

TEST_F(Shoot, SwitchingVersionsLosesNoEdit) {
    start_with_picture();
    enter_number("Light: Exposure", "1");
    const QStringList bright = steps();
    press("ctrl+n");
    type("Bright");
    press("Return");
    settle();
    enter_number("Light: Exposure", "-1");
    const QStringList dark = steps();
    for (const QStringList& expected : {bright, dark}) {
        press("alt+s v Up Return");
        settle();
        EXPECT_EQ(steps(), expected);
    }
    EXPECT_EQ(versions_of(path("photo.png")).size(), 2);
}

TEST_F(Shoot, AScreenshotGetsAHiddenNameAnArrowAndACaption) {
    QImage screenshot(800, 500, QImage::Format_RGB32);
    screenshot.fill(qRgb(90, 90, 90));
    QApplication::clipboard()->setImage(screenshot);
    start();
    press("ctrl+v");
    wait_for_picture("Pasted");
    press("n");
    drag_picture({0.1, 0.1}, {0.3, 0.2});
    press("a");
    drag_picture({0.6, 0.5}, {0.32, 0.22});
    press("t");
    drag_picture({0.5, 0.7}, {0.5, 0.7});
    type("Look, x=1 <b>");
    press("Return");
    drag_picture({0.5, 0.7}, {0.5, 0.9});
    take_screenshot("annotated");
    EXPECT_EQ(last_step().text("text"), "Look, x=1 <b>");
    press("ctrl+c");
    settle();
    const QImage copied = QApplication::clipboard()->image();
    EXPECT_EQ(copied.pixel(160, 75), qRgb(0, 0, 0));
    EXPECT_EQ(copied.pixel(368, 180), qRgb(0xe8, 0x20, 0x2a));
    int white = 0;
    for (int x = 0; x < 800; ++x) white += copied.pixel(x, 452) == qRgb(255, 255, 255) ? 1 : 0;
    EXPECT_GT(white, 10);
    press("ctrl+z ctrl+z");
    EXPECT_EQ(last_step().text("text"), "Text");
}

TEST_F(Shoot, APastedPictureIsPlacedMovedAndSized) {
    start_with_picture();
    QImage logo(60, 30, QImage::Format_RGB32);
    logo.fill(Qt::green);
    QApplication::clipboard()->setImage(logo);
    press("ctrl+v Return");
    wait_until("it is placed", [&] { return last_step().filter->id == "overlay"; });
    EXPECT_DOUBLE_EQ(last_step().number("width"), 0.2);
    drag_picture({0.5, 0.5}, {0.3, 0.3});
    drag_picture({0.4, 0.375}, {0.5, 0.45});
    take_screenshot("placed");
    EXPECT_NEAR(last_step().number("x"), 0.3, 0.01);
    EXPECT_NEAR(last_step().number("width"), 0.4, 0.02);
    const Image shown = result();
    press("ctrl+w");
    QDir(qEnvironmentVariable("XDG_DATA_HOME") + "/warpshop/pasted").removeRecursively();
    window->open(path("photo.png"));
    wait_for_picture("photo.png");
    EXPECT_TRUE(same_pixels(result(), shown));
}

}  // namespace
}  // namespace warpshop
