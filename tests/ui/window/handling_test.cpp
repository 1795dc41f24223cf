// Small things that a hand or an eye trips over.

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QListWidget>
#include <QOpenGLWidget>
#include <QSlider>
#include <QTextBrowser>
#include <QUndoStack>

#include "app/recipe/presets.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/core/spots.h"
#include "tests/support/stacks.h"
#include "tests/ui/window/editor_test.h"
#include "ui/canvas/tool.h"
#include "ui/stack/filter_picker.h"

namespace warpshop {
namespace {

class Handling : public EditorTest {
protected:
    void start_with(std::initializer_list<std::string_view> texts) {
        start_with_picture();
        document.edit(test::stack_of(texts), 0, "Steps");
        settle();
    }

    bool shows(const char* dock) const { return window->findChild<QDockWidget*>(dock)->isVisible(); }
};

TEST_F(Handling, LabKeysActOnlyInTheLabAndAreOneUndo) {
    start_with({"invert"});
    press("ctrl+l minus bracketright a");
    EXPECT_EQ(steps(), QStringList("invert"));
    press("ctrl+l minus");
    EXPECT_EQ(steps(), QStringList({"invert", "sobel:scale=0.9"}));
    press("ctrl+z");
    EXPECT_EQ(document.step_count(), 1);
}

TEST_F(Handling, TypedDigitsAreKept) {
    start_with({"gain", "depth:bits=32", "levels"});
    enter_number("Gain: Scale", "0.004");
    enter_number("Levels: Black", "0.0244");
    EXPECT_EQ(steps(), QStringList({"gain:scale=0.004", "depth:bits=32", "levels:black=0.0244"}));
    EXPECT_EQ(control<QDoubleSpinBox>("Gain: Scale")->text(), "0.004");
}

TEST_F(Handling, TheFocusFollowsTheSelection) {
    start_with_picture();
    enter_number("Box Blur: Radius", "3");
    add_filter("gain");
    press("Delete Right");
    EXPECT_EQ(steps(), QStringList({"box:radius=3", "gain:scale=1.1"}));
}

TEST_F(Handling, TheCropToolEditsTheSelectedCrop) {
    start_with({"crop:x=100,y=50,width=60,height=40", "flip"});
    press("c");
    settle();
    EXPECT_EQ(canvas().frame()->result.width, 300);
    EXPECT_EQ(canvas().tool()->measure(), "60 × 40");
    drag_picture({160.0 / 300, 90.0 / 200}, {200.0 / 300, 150.0 / 200});
    press("Return");
    settle();
    // It was 3:2, and stays so.
    EXPECT_EQ(steps(), QStringList({"crop:x=100,y=50,width=150,height=100", "flip"}));
    EXPECT_EQ(canvas().frame()->result.width, 150);
}

TEST_F(Handling, ARatioGivesAStartingFrame) {
    start_with_picture();
    press("c");
    const auto* ratios = control<QComboBox>("Crop ratio");
    const QPoint arrow(ratios->width() - 8, ratios->height() / 2);
    drag(ratios, arrow, arrow);
    press("Down Down Return Return");
    EXPECT_EQ(steps(), QStringList("crop:x=50,width=200,height=200"));
}

TEST_F(Handling, TheOriginalHasTheResultsGeometry) {
    start_with({"rotate:angle=3,size=crop", "crop:x=20,width=100"});
    const QImage unfiltered = canvas().picture().grabFramebuffer();
    document.add_step(parse_step("invert"));
    action("Show Original\tHold \\")->trigger();
    settle();
    const QRect picture(spot({0, 0}), spot({1, 1}));
    EXPECT_EQ(canvas().picture().grabFramebuffer().copy(picture), unfiltered.copy(picture));
}

TEST_F(Handling, EscapeLeavesTheToolWhereverTheFocusIs) {
    start_with_picture();
    press("c");
    click(control<QCheckBox>("Box Blur"));
    ASSERT_NE(canvas().tool(), nullptr);
    press("Escape");
    EXPECT_EQ(canvas().tool(), nullptr);
}

TEST_F(Handling, TheSearchFindsWhatPeopleMean) {
    start_with({});
    for (const char* words : {"denoise", "brightness", "sharpen"}) add_filter(words);
    EXPECT_EQ(steps(), QStringList({"denoise", "exposure", "unsharp"}));
    add_filter("black and white");
    EXPECT_EQ(document.history()->undoText(), "Preset Black and white");
    press("ctrl+f");
    take_screenshot("picker");
    EXPECT_EQ(control<QListWidget>("Filters")->item(0)->text(), "LIGHT");
    press("Escape");
}

TEST_F(Handling, TheAngleIsFineNearZeroAndFinerWithShift) {
    start_with({"rotate"});
    const auto* slider = control<QSlider>("Rotate: Angle");
    const auto angle_after = [&](int pixels) {
        document.set_value(0, "angle", 0.0);
        drag(slider, slider->rect().center(), slider->rect().center() + QPoint(pixels, 0));
        return document.steps()[0].number("angle");
    };
    EXPECT_GT(angle_after(4), 0);
    EXPECT_LT(angle_after(4), 0.5);
    const double plain = angle_after(60);
    xdotool({"keydown", "shift"});
    const double fine = angle_after(60);
    xdotool({"keyup", "shift"});
    EXPECT_GT(fine, 0);
    EXPECT_LT(fine, plain / 10);
}

TEST_F(Handling, BothLayoutsFitAScreenOfScaleTwo) {
    start_with_picture();
    // What a desktop's panel and the title bar leave of 1920×1080.
    const QSize room(960, 470);
    for (const char* key : {"F5", "F6"}) {
        press(key);
        window->resize(room);
        settle();
        take_screenshot(QString("small-") + key);
        EXPECT_EQ(window->size(), room) << window->minimumSizeHint().width() << ' '
                                        << window->minimumSizeHint().height();
    }
}

TEST_F(Handling, TheLayoutIsOneClickAndIsRemembered) {
    start_with_picture();
    EXPECT_TRUE(shows("lab") && !shows("filmstrip"));
    click(control("Photo Layout"));
    EXPECT_EQ(document.stack(), starting_stack(Layout::photo));
    press("ctrl+q");
    quit();
    start_with_picture();
    EXPECT_TRUE(!shows("lab") && shows("filmstrip"));
    for (const QComboBox* box : window->findChildren<QComboBox*>())
        EXPECT_FALSE(box->isVisible() && box->accessibleName().endsWith("Variant"));
    enter_number("Light: Exposure", "1");
    click(control("Lab Layout"));
    EXPECT_TRUE(shows("lab") && !shows("filmstrip"));
    EXPECT_EQ(steps(), QStringList("exposure:stops=1"));
    control<QComboBox>("Exposure: Variant");
}

TEST_F(Handling, F1ShowsTheKeysAndEveryPageOfTheManual) {
    start();
    press("F1");
    const auto* text = control<QTextBrowser>("Manual");
    EXPECT_TRUE(mentions(text->toPlainText(), {"Ctrl+Shift+E", "Next Picture"}));
    auto* pages = control<QListWidget>("Pages");
    for (int row = 1; row < pages->count(); ++row) {
        pages->setCurrentRow(row);
        EXPECT_TRUE(text->toPlainText().trimmed().startsWith(pages->currentItem()->text())) << row;
    }
    control<QTextBrowser>("Manual")->setSource(QUrl("photographs.md"));
    EXPECT_EQ(pages->currentItem()->text(), "Editing a photograph");
    const auto picture =
        text->document()->resource(QTextDocument::ImageResource, QUrl("screenshot.jpg")).value<QImage>();
    EXPECT_GT(picture.width(), text->width() / 2);
    EXPECT_LT(picture.width(), text->width());
    take_screenshot("manual");
}

TEST_F(Handling, SizesAndPresetsAreInPlainWords) {
    start_with({"resize"});
    EXPECT_EQ(control<QDoubleSpinBox>("Resize: Height")->text(), "(200)");
    enter_number("Resize: Width", "150");
    EXPECT_EQ(control<QDoubleSpinBox>("Resize: Height")->text(), "(100)");
    EXPECT_TRUE(describe_preset(find_preset("web-1600")).startsWith("Resize: width 1600 px"));
}

TEST_F(Handling, AutomaticLevelsStretchTheStepsInput) {
    start_with({"gain:scale=0.4", "levels", "curves"});
    const QWidget* button = control("Levels: Auto");
    wait_until("the input is surveyed", [&] { return button->isEnabled(); });
    click(button);
    settle();
    take_screenshot("levels");
    EXPECT_EQ(control<QDoubleSpinBox>("Levels: White")->value(), 102);
    EXPECT_EQ(canvas().frame()->extent.most, 255);
}

TEST_F(Handling, TheClippingOverlayMarksBothEnds) {
    start_with({"fill:color=#ffffff"});
    press("x");
    for (const auto& [color, mark] :
         {std::pair("#ffffff", qRgb(255, 0, 0)), {"#000000", qRgb(0, 102, 255)}, {"#fefefe", qRgb(254, 254, 254)}}) {
        document.set_value(0, "color", color);
        settle();
        EXPECT_EQ(canvas().picture().grabFramebuffer().pixel(spot({0.5, 0.5})), mark) << color;
    }
}

TEST_F(Handling, ThePickedAreaTurnsGray) {
    start_with({"fill:color=#a08c70"});
    press("w");
    drag_picture({0.3, 0.3}, {0.6, 0.6});
    const Levels pixel = read_levels(result().view(), 9, 9);
    EXPECT_NEAR(pixel.c[0], pixel.c[1], 1);
    EXPECT_NEAR(pixel.c[2], pixel.c[1], 1);
}

TEST_F(Handling, SpotsAreClickedDraggedAndRemoved) {
    start_with({"flip"});
    press("j bracketright bracketright");
    const auto spots = [&] { return document.steps().at(document.find_step("heal")).get<Spots>("spots"); };
    drag_picture({0.2, 0.5}, {0.4, 0.7});
    drag_picture({0.6, 0.2}, {0.6, 0.2});
    ASSERT_EQ(spots().size(), 2U);
    EXPECT_NEAR(spots()[0].center.x, 0.8, 0.005);
    EXPECT_NEAR(spots()[0].from.value_or(Point()).y, 0.7, 0.005);
    EXPECT_FALSE(spots()[1].from);
    xdotool({"keydown", "ctrl"});
    drag_picture({0.2, 0.5}, {0.2, 0.5});
    xdotool({"keyup", "ctrl"});
    EXPECT_EQ(spots().size(), 1U);
    press("ctrl+z ctrl+z ctrl+z");
    EXPECT_EQ(steps(), QStringList("flip"));
}

}  // namespace
}  // namespace warpshop
