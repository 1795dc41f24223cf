#include <QAbstractButton>
#include <QComboBox>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QSlider>
#include <set>

#include "gpu/filters/registry.h"
#include "tests/ui/window/editor_test.h"
#include "ui/code/code_edit.h"
#include "ui/code/source_dialog.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {
namespace {

using Controls = EditorTest;

TEST_F(Controls, TouchingASliderSwitchesItOnAndADoubleClickResetsIt) {
    start_with_picture();
    drag_slider("Sobel Edges: Scale", 0.9);
    EXPECT_GT(document.steps()[1].number("scale"), 10);
    click(control<QSlider>("Sobel Edges: Scale"), 2);
    EXPECT_EQ(steps(), QStringList("sobel"));
    press("Right Right Left");
    EXPECT_EQ(steps(), QStringList("sobel:scale=1.1"));
    press("Delete");
    EXPECT_EQ(steps(), QStringList("sobel"));
}

TEST_F(Controls, NumbersTakeEitherDecimalMark) {
    QLocale::setDefault(QLocale(QLocale::German, QLocale::Germany));
    start_with_picture();
    enter_number("Sobel Edges: Scale", "2,5");
    enter_number("Rotate: Angle", "-1.5");
    enter_number("Box Blur: Radius", "1.5");
    EXPECT_EQ(steps(), QStringList({"box", "sobel:scale=2.5", "rotate:angle=-1.5"}));
    EXPECT_EQ(control<QDoubleSpinBox>("Rotate: Angle")->text(), "-1,50°");
}

TEST_F(Controls, AValueThatTheStepRefusesIsExplainedAndNotTaken) {
    start_with_picture();
    document.add_step(parse_step("levels:white=0.5"));
    enter_number("Levels: Black", "180");
    EXPECT_EQ(steps(), QStringList("levels:white=0.5"));
    EXPECT_EQ(control<QDoubleSpinBox>("Levels: Black")->value(), 0);
    EXPECT_TRUE(mentions(words_in(&window->workspace().notices), {"must be above black"}));
}

TEST_F(Controls, ANoticeShowsOverThePictureUntilItIsDismissed) {
    start_with_picture();
    NoticeBar& notice = window->workspace().notices;
    const auto is_on_screen = [&](const QRect& area, const QImage& look) {
        const QPixmap screen = window->screen()->grabWindow(window->winId());
        return screen.copy(area).toImage().convertToFormat(look.format()) == look;
    };
    const auto area_of = [&] { return QRect(notice.mapTo(window.get(), QPoint()), notice.size()); };
    for (const char* text : {"Message one", "Message two", "A longer message, which needs a wider bar"}) {
        notice.warn({text});
        wait_until("the notice is on the screen", [&] { return is_on_screen(area_of(), notice.grab().toImage()); });
    }
    window->resize(1200, 700);
    settle();
    wait_until("the notice has moved along", [&] { return is_on_screen(area_of(), notice.grab().toImage()); });

    click(control("Dismiss"));
    const QRect under(canvas().mapFrom(window.get(), area_of().topLeft()), notice.size());
    const QImage picture = canvas().picture().grabFramebuffer().copy(under);
    wait_until("the picture is whole again", [&] { return is_on_screen(area_of(), picture); });
}

TEST_F(Controls, SingleKeysDriveSobelAndBox) {
    start_with_picture();
    press("equal equal minus period period comma bracketright bracketright bracketleft");
    EXPECT_EQ(steps(), QStringList({"box:radius=15,iterations=2", "sobel:scale=1.1"}));
    press("i t");
    EXPECT_EQ(steps(), QStringList("box:radius=15,iterations=2"));
    EXPECT_TRUE(mentions(words_in(&window->workspace().notices), {"texture", "unavailable"}));
}

TEST_F(Controls, TheAnimationSweepsTheBoxRadiusAsOneEdit) {
    start_with_picture();
    std::set<int> radii;
    const QObject listener;
    QObject::connect(&document, &Document::steps_changed, &listener,
                     [&] { radii.insert(document.steps()[0].integer("radius")); });
    press("a");
    wait_until("the radius has been to both ends", [&] { return radii.contains(0); });
    press("a");
    EXPECT_EQ(radii.size(), 65);
    EXPECT_EQ(*radii.rbegin(), 64);
    EXPECT_EQ(document.history()->count(), 1);
    EXPECT_FALSE(action("Animate")->isChecked());
}

TEST_F(Controls, StepsAreDraggedDuplicatedSwitchedAndRemoved) {
    start_with_picture();
    const QWidget* card = control("Box Blur")->parentWidget();
    const QPoint header(card->width() * 2 / 3, 12);
    drag(card, header, card->mapFromGlobal(control("Rotate")->mapToGlobal(QPoint(0, 0))));
    EXPECT_EQ(document.steps()[1].filter->id, "box");
    press("o ctrl+d period alt+Up alt+Up ctrl+Delete");
    EXPECT_EQ(steps(), QStringList({"box", "box:radius=15"}));
    EXPECT_EQ(document.step_count(), 3);
}

TEST_F(Controls, TheCurveIsEditedByMouseAndByKeys) {
    start_with_picture();
    add_filter("curves");
    const QWidget* curve = control("Curves: Points");
    drag(curve, curve->rect().center(), curve->rect().center() - QPoint(0, curve->height() / 4));
    const auto points = [&] { return document.selected_step()->get<Points>("points"); };
    ASSERT_EQ(points().size(), 3);
    EXPECT_NEAR(points()[1].x, 0.5, 0.02);
    EXPECT_NEAR(points()[1].y, 0.76, 0.02);
    EXPECT_EQ(document.history()->count(), 2);
    press("Delete Delete Down");
    EXPECT_EQ(steps(), QStringList("curves:points=0/0 1/0.99"));
}

TEST_F(Controls, AVariantShowsItsSentenceItsShapeAndItsSource) {
    start_with_picture();
    click(control<QComboBox>("Box Blur: Variant"));
    press("Down Return");
    EXPECT_EQ(steps(), QStringList("box:variant=reference"));

    document.set_value(0, "variant", "rolling");
    enter_number("Box Blur: Threads", "96");
    EXPECT_EQ(steps(), QStringList("box:variant=rolling,threads=96"));
    EXPECT_TRUE(mentions(words_in(window.get()), {find_variant(*find_filter("box"), "rolling").help.c_str()}));
    click(control("Box Blur: Source"));
    EXPECT_TRUE(mentions(control<CodeEdit>("Source")->text(), {"__global__"}));
}

TEST_F(Controls, EveryVariantsSourceIsBuiltIn) {
    for (const Filter& filter : built_in_filters()) {
        for (const Variant& variant : filter.variants) {
            EXPECT_GT(QFile(":/filters/" + QString::fromStdString(variant.source)).size(), 0)
                << filter.id << ' ' << variant.id;
        }
    }
}

TEST_F(Controls, TheSourceViewReachesTheKernelThatRuns) {
    EXPECT_TRUE(source_files(find_variant(*find_filter("sobel"), "tuned")).contains("sobel/bytes.cu"));
    EXPECT_TRUE(source_files(find_variant(*find_filter("levels"), "tuned")).contains("common/map.cuh"));
}

TEST_F(Controls, ANewStepScrollsIntoView) {
    start_with_picture();
    const QWidget* viewport = control<QScrollArea>("Steps")->viewport();
    for (const char* filter : {"curves", "levels", "crop"}) {
        document.add_step(parse_step(filter));
        wait_until("the last row of the new step shows", [&] {
            const QWidget* row = viewport->findChildren<QComboBox*>().last();
            return row->accessibleName().startsWith(filter, Qt::CaseInsensitive) &&
                   row->visibleRegion() == QRegion(row->rect());
        });
    }
}

TEST_F(Controls, TheLongestStackIsEditedAndGrowsNoFurther) {
    start_with_picture();
    std::vector<Step> longest(max_steps, parse_step("invert"));
    for (Step& step : longest) step.enabled = false;
    document.edit(longest, 0, "Fill");
    press("o ctrl+Down ctrl+d");
    settle();
    EXPECT_TRUE(document.steps()[1].enabled);
    EXPECT_EQ(document.steps().size(), max_steps);
    EXPECT_TRUE(mentions(words_in(&window->workspace().notices), {"at most 1000 steps"}));
}

TEST_F(Controls, TheHistogramCountsTheClippedPixelsOfTheResult) {
    start_with_picture();
    document.add_step(parse_step("gain:scale=0"));
    settle();
    EXPECT_EQ(window->findChild<QDockWidget*>("histogram")->widget()->accessibleDescription(),
              "60000 pixels clip to black and 0 to white");
}

TEST_F(Controls, APresetIsSavedAndAddedAsOneEdit) {
    start_with_picture();
    press("period equal alt+t p s");
    type("Mine & yours");
    press("Return");
    action("Start Over")->trigger();
    press("alt+t p Up Up Return");
    EXPECT_EQ(steps(), QStringList({"box:radius=15", "sobel:scale=1.1"}));
    document.history()->undo();
    EXPECT_EQ(document.steps(), starting_stack().steps);
}

bool is_operated(const QWidget* widget) {
    return qobject_cast<const QAbstractButton*>(widget) != nullptr || qobject_cast<const QSlider*>(widget) != nullptr ||
           qobject_cast<const QAbstractSpinBox*>(widget) != nullptr ||
           qobject_cast<const QComboBox*>(widget) != nullptr;
}

TEST_F(Controls, EveryControlHasANameATooltipAndAWayFromTheKeyboard) {
    start_with_picture();
    for (const Filter& filter : built_in_filters()) document.add_step(Step(filter));
    settle();
    int checked = 0;
    for (const QWidget* widget : window->findChildren<QWidget*>()) {
        const bool qts_own = widget->objectName().startsWith("qt_") || widget->parent()->inherits("QTabBar") ||
                             widget->parent()->inherits("QTableView");
        if (!is_operated(widget) || qts_own) continue;
        SCOPED_TRACE(
            (widget->accessibleName() + '/' + widget->toolTip() + '/' + widget->parent()->metaObject()->className())
                .toStdString());
        EXPECT_FALSE(widget->accessibleName().isEmpty());
        EXPECT_FALSE(widget->toolTip().isEmpty());
        EXPECT_TRUE((widget->focusPolicy() & Qt::TabFocus) != 0 || !widget->actions().isEmpty());
        ++checked;
    }
    EXPECT_GT(checked, 200);
}

TEST_F(Controls, NoTwoActionsShareAKey) {
    start_with_picture();
    for (const char* key : {"F5", "F6", "ctrl+g"}) {
        press(key);
        std::set<QKeySequence> taken;
        for (const QAction* candidate : window->findChildren<QAction*>()) {
            // Outside the lab, the commands that are switched off keep their keys.
            if (key != QLatin1String("F6") && !candidate->isEnabled()) continue;
            for (const QKeySequence& own : candidate->shortcuts())
                EXPECT_TRUE(taken.insert(own).second) << own.toString().toStdString() << " after " << key;
        }
        EXPECT_GT(taken.size(), 30);
    }
}

TEST_F(Controls, NothingIsClippedOnASmallScreen) {
    start_with_picture();
    // What a desktop's panel and the title bar leave of 1366×768.
    const QSize room(1366, 700);
    window->resize(room);
    action("Reset Layout")->trigger();
    auto* stack = control<QScrollArea>("Steps");
    EXPECT_EQ(window->size(), room);
    EXPECT_EQ(stack->verticalScrollBar()->maximum(), 0);
    EXPECT_GT(canvas().width() * canvas().height(), room.width() * room.height() * 2 / 5);

    for (const Filter& filter : built_in_filters()) document.add_step(Step(filter));
    press("2");
    settle();
    EXPECT_EQ(window->size(), room);
    EXPECT_LE(stack->widget()->width(), stack->viewport()->width());
}

TEST_F(Controls, TheLayoutIsRememberedAndFloatingKeepsThePicture) {
    start_with_picture();
    const QImage before = canvas().picture().grabFramebuffer();
    auto* histogram = window->findChild<QDockWidget*>("histogram");
    action("Move Panels")->trigger();
    histogram->setFloating(true);
    settle();
    histogram->setFloating(false);
    action("Move Panels")->trigger();
    settle();
    EXPECT_EQ(canvas().picture().grabFramebuffer(), before);

    press("ctrl+l ctrl+q");
    quit();
    start_with_picture();
    EXPECT_FALSE(window->findChild<QDockWidget*>("lab")->isVisible());
    EXPECT_TRUE(window->findChild<QDockWidget*>("stack")->isVisible());
}

}  // namespace
}  // namespace warpshop
