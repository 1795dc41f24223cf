// The Photo layout, with the real mouse and keys.

#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QMenuBar>
#include <QRadioButton>

#include "app/document/geometry.h"
#include "app/document/photo_steps.h"
#include "gpu/filters/registry.h"
#include "tests/support/gpu.h"
#include "tests/ui/window/editor_test.h"

namespace warpshop {
namespace {

class Photo : public EditorTest {
protected:
    void SetUp() override {}

    void start_editing(const RenderOptions& options = {.engine = {.device = {DeviceChoice::Kind::cpu}}}) {
        start(options);
        click(control<QRadioButton>("Photo: edit photographs"));
        open_photo("ashim_dsilva_6mp.jpg");
    }

    QString filters() const {
        QStringList ids;
        for (const QString& step : steps()) ids << step.section(':', 0, 0);
        return ids.join(' ');
    }

    /// Each line is one action: a key, a click, a drag or a typed value. Scrolling to a slider is not counted.
    void make_a_print(const RenderOptions& options) {
        start_editing(options);
        press("h");
        drag_picture({0.2, 0.5}, {0.8, 0.52});
        press("c");
        click(control<QComboBox>("Crop ratio")->lineEdit(), 3);
        type("3:2");
        press("Return");
        press("Return");
        drag_slider("Light: Shadows", 0.8);
        press("g");
        drag_picture({0.5, 0.1}, {0.5, 0.5});
        drag_slider("Local Light: Exposure", 0.42);
        take_screenshot("photo-local");
        drag_slider("Mixer: Blue", 0.3);
        press("j");
        drag_picture({0.7, 0.3}, {0.7, 0.3});
        drag_slider("Detail: Sharpening", 0.3);
        press("ctrl+e");
        run_batch_dialog();

        EXPECT_EQ(filters(), "heal tone rotate crop group unsharp mixer");
        const Image print = picture("export/it's a photo.jpg");
        EXPECT_EQ(print.info().width, result().info().width);
        EXPECT_NEAR(print.info().width, 1.5 * print.info().height, 1.25);
        EXPECT_LT(panel_values(document.steps(), "mixer").number("blue_hue"), 0);
        EXPECT_NEAR(panel_values(document.steps(), "unsharp").number("amount"), 0.9, 0.15);
        take_screenshot("photo");
    }
};

TEST_F(Photo, ALandscapeForPrintTakesSeventeenActions) {
    make_a_print({.engine = {.device = {DeviceChoice::Kind::cpu}}});
}

using GpuPhoto = Photo;
TEST_F(GpuPhoto, ALandscapeForPrintTakesSeventeenActions) {
    WARPSHOP_NEED_GPU();
    make_a_print({.engine = {.device = {DeviceChoice::Kind::cuda}}});
}

TEST_F(Photo, AMaskToolStartsALocalAdjustmentThatCanBeNamedAndTakenUpAgain) {
    start_editing();
    enter_number("Light: Shadows", "60");
    const int entries = document.history()->count();
    press("g");
    drag_picture({0.5, 0.1}, {0.5, 0.5});
    EXPECT_EQ(document.history()->count(), entries + 1);
    enter_number("Local Light: Exposure", "-1");
    EXPECT_EQ(steps(), QStringList({"tone:shadows=0.6", "group"}));
    EXPECT_EQ(document.selected_step()->members.at(0).number("stops"), -1);
    const int sky = document.selected();

    press("b");
    drag_picture({0.2, 0.8}, {0.4, 0.8});
    drag_picture({0.2, 0.9}, {0.4, 0.9});
    EXPECT_EQ(filters(), "tone group group");
    const auto* list = control<QListWidget>("Local adjustments");
    const QPoint first = list->visualItemRect(list->item(0)).center();
    drag(list->viewport(), first, first);
    xdotool({"sleep", "0.5", "click", "--repeat", "2", "--delay", "20", "1"});
    type("<b>Sky");
    press("Return");
    EXPECT_EQ(document.steps()[sky].name, "<b>Sky");
    drag_picture({0.1, 0.5}, {0.3, 0.6});
    EXPECT_EQ(document.steps()[sky].mask.size(), 2U);
    EXPECT_EQ(filters(), "tone group group");

    click(control("All Steps"));
    take_screenshot("photo-steps");
    EXPECT_TRUE(words_in(window.get()).contains("Exposure: stops -1"));
}

TEST_F(Photo, ACropsRatioStaysWithItsPicture) {
    start();
    press("F5");
    for (const char* name : {"a.png", "b.png"}) write_noise(name, {300, 200});
    window->open(path("a.png"));
    settle();
    press("c");
    click(control<QComboBox>("Crop ratio")->lineEdit(), 3);
    type("5 x 4");
    press("Return Return ctrl+Right");
    settle();
    press("c ctrl+Left");
    settle();
    EXPECT_EQ(steps(), QStringList("crop:x=25,width=250,height=200"));
    EXPECT_FALSE(files().contains("b.png.warpshop.json"));
    press("c");
    settle();
    EXPECT_EQ(control<QComboBox>("Crop ratio")->currentText(), "5:4");
}

TEST_F(Photo, GuidesSetLeaningEdgesUpright) {
    start_editing();
    press("u");
    drag_picture({0.2, 0.8}, {0.27, 0.2});
    EXPECT_EQ(filters(), "");
    drag_picture({0.8, 0.8}, {0.73, 0.2});
    EXPECT_LT(upright_of(document.steps()).keystone.vertical, -0.3);
    EXPECT_NEAR(upright_of(document.steps()).degrees, 0, 0.3);
    take_screenshot("photo-guides");
    press("Delete");
    EXPECT_EQ(upright_of(document.steps()).keystone.vertical, 0);
}

TEST_F(Photo, ADragOnAColourMovesItsSlidersInOneEdit) {
    start_editing();
    document.edit(std::vector{parse_step("fill:color=#4080e0,opacity=0.99"), parse_step("mixer")}, 0, {});
    settle();
    click(control("Mixer: Drag on the picture"));
    drag_picture({0.5, 0.6}, {0.5, 0.4});
    settle();
    const Step mixer = panel_values(document.steps(), "mixer");
    EXPECT_GT(mixer.number("blue_hue"), 0.2);
    EXPECT_EQ(mixer.number("orange_hue"), 0);
    EXPECT_EQ(document.history()->count(), 2);
}

TEST_F(Photo, HasPhotographersKeysAndNothingOfTheLab) {
    start_editing();
    press("ctrl+l s a");
    EXPECT_EQ(document.history()->count(), 0);
    EXPECT_FALSE(action("Export Timings")->isVisible());
    for (const QAction* menu : window->menuBar()->actions()) EXPECT_EQ(menu->isVisible(), menu->text() != "&Lab");
    press("y");
    EXPECT_EQ(canvas().scene().view.compare, CompareMode::side_by_side);
    press("y ctrl+u");
    wait_until("the light is set", [&] { return document.history()->count() == 1; });
    press("p");
    EXPECT_EQ(document.stack().precision, Precision::full);
    press("F6 p");
    EXPECT_EQ(document.stack().precision, Precision::file);
}

TEST_F(Photo, TheSearchFindsTheRightFilterOrNone) {
    start_editing();
    for (const auto& [words, label] :
         {std::pair("lut", "LUT"), {"blacks", "Tone"}, {"hot pixel", "Median"}, {"text", "Text"}, {"liquify", ""}}) {
        press("ctrl+f");
        type(words);
        const QListWidgetItem* found = control<QListWidget>("Filters")->currentItem();
        EXPECT_EQ(found == nullptr ? QString() : found->text().trimmed(), label) << words;
        press("Escape");
    }
}

TEST_F(Photo, EachShootIsExportedIntoItsOwnFolder) {
    start();
    press("F5");
    for (const QString shoot : {"monday", "tuesday"}) {
        write_noise(shoot + "/a.png");
        window->open(path(shoot + "/a.png"));
        settle();
        press("ctrl+e");
        run_batch_dialog();
        EXPECT_EQ(files(shoot + "/export"), QStringList("a.png"));
    }
}

}  // namespace
}  // namespace warpshop
