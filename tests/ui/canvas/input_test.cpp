#include <QApplication>
#include <QLineEdit>
#include <QSlider>
#include <QToolBar>

#include "tests/ui/canvas/canvas_test.h"
#include "ui/canvas/frame_rate.h"
#include "ui/tools/crop_tool.h"
#include "ui/tools/horizon_tool.h"

namespace warpshop::test {
namespace {

/// The picture fills the canvas at 25%.
class CanvasInput : public CanvasTest {
protected:
    void SetUp() override {
        open(shared_noise({1600, 1200}));
        QObject::connect(&crop, &CropTool::chosen, [this](const QRect& rectangle) { crops.push_back(rectangle); });
        QObject::connect(&horizon, &HorizonTool::drawn, [this](double degrees) { angles.push_back(degrees); });
    }

    void turn_wheel(QPointF position, int notches) const {
        QWheelEvent event(position, canvas->mapToGlobal(position), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase,
                          false);
        QApplication::sendEvent(canvas, &event);
    }

    QRect confirmed_crop() {
        QTest::keyClick(canvas, Qt::Key_Return);
        return crops.empty() ? QRect() : crops.back();
    }

    CropTool crop;
    HorizonTool horizon;
    std::vector<QRect> crops;
    std::vector<double> angles;
};

TEST_F(CanvasInput, TheWheelZoomsAtThePointerAndStopsAtFullSize) {
    const QPointF pointer(310, 70);
    const QPointF under = canvas->to_picture(pointer);
    std::vector<double> zooms;
    for (int turn = 0; turn < 4; ++turn) {
        turn_wheel(pointer, 4);
        zooms.push_back(canvas->zoom());
        EXPECT_LT(QLineF(canvas->to_widget(under), pointer).length(), 1.5);
    }
    EXPECT_EQ(zooms[1], 1);
    EXPECT_GT(zooms[3], 6);
    turn_wheel(pointer, 100);
    EXPECT_EQ(canvas->zoom(), 64);
}

TEST_F(CanvasInput, ZoomStepsAreRoundAndFitFollowsTheWindow) {
    for (const double expected : {0.375, 0.5, 0.75, 1.0, 1.5, 2.0}) {
        canvas->zoom_in();
        EXPECT_EQ(canvas->zoom(), expected);
    }
    canvas->zoom_out();
    EXPECT_EQ(canvas->zoom(), 1.5);
    QTest::mouseDClick(canvas, Qt::LeftButton);
    EXPECT_EQ(canvas->zoom(), 0.25);
    window->resize(800, 700);
    EXPECT_TRUE(QTest::qWaitFor([&] { return canvas->zoom() == 0.5; }));
}

TEST_F(CanvasInput, DraggingAndArrowKeysPan) {
    canvas->set_zoom(1);
    drag({100, 100}, {130, 90});
    QTest::keyClick(canvas, Qt::Key_Right);
    EXPECT_EQ(shown(), expected_result().copy(600 - 30 + 48, 450 + 10, 400, 300));
}

TEST_F(CanvasInput, HoldingBackslashShowsTheOriginalUnlessItIsTyped) {
    auto* slider = new QSlider(Qt::Horizontal);
    auto* field = new QLineEdit;
    QToolBar* tools = window->addToolBar("");
    tools->addWidget(slider);
    tools->addWidget(field);
    QTest::keyPress(slider, Qt::Key_Backslash);
    EXPECT_TRUE(canvas->scene().show_original);
    QTest::keyRelease(slider, Qt::Key_Backslash);
    EXPECT_FALSE(canvas->scene().show_original);
    QTest::keyPress(field, Qt::Key_Backslash);
    EXPECT_FALSE(canvas->scene().show_original);
    EXPECT_EQ(field->text(), "\\");
}

TEST_F(CanvasInput, TheWipeFollowsThePointerAndTheKeys) {
    canvas->set_compare_mode(CompareMode::wipe);
    drag({200, 40}, {100, 40});
    EXPECT_EQ(canvas->scene().view.wipe, 0.25);
    QTest::keyClick(canvas, Qt::Key_Right, Qt::ShiftModifier);
    EXPECT_DOUBLE_EQ(canvas->scene().view.wipe, 0.27);
}

TEST_F(CanvasInput, ACropIsDrawnResizedAndMovedWithinThePicture) {
    canvas->set_tool(&crop);
    EXPECT_EQ(confirmed_crop(), QRect());
    drag({200, 150}, {100, 50});
    drag({200, 100}, {250, 130});
    drag({150, 100}, {0, 110});
    EXPECT_EQ(confirmed_crop(), QRect(0, 240, 600, 400));
    EXPECT_EQ(canvas->tool(), nullptr);
}

TEST_F(CanvasInput, ACropKeepsItsRatioUpToTheEdge) {
    canvas->set_tool(&crop);
    crop.set_ratio(1.5);
    // Outside the starting frame, which leaves room above and below.
    drag({10, 5}, {40, 25});
    drag({100, 200}, {390, 210});
    QTest::mouseDClick(canvas, Qt::LeftButton, {}, {150, 250});
    EXPECT_EQ(crops, std::vector{QRect(400, 800, 600, 400)});
}

TEST_F(CanvasInput, ACropWorksFromTheKeyboardAndEscapeGivesUp) {
    canvas->set_tool(&crop);
    QTest::keyClick(canvas, Qt::Key_Left, Qt::ShiftModifier);
    QTest::keyClick(canvas, Qt::Key_Right);
    EXPECT_EQ(confirmed_crop(), QRect(32, 0, 1568, 1200));

    canvas->set_tool(&crop);
    drag({10, 10}, {90, 90});
    QTest::keyClick(canvas, Qt::Key_Escape);
    EXPECT_EQ(canvas->tool(), nullptr);
    EXPECT_EQ(crops.size(), 1U);
}

TEST_F(CanvasInput, AHorizonGivesTheTurnThatLevelsIt) {
    // Falling to the right, drawn from either end; a leaning mast; a click.
    for (const QLine line :
         {QLine(100, 100, 300, 120), QLine(300, 120, 100, 100), QLine(100, 50, 120, 250), QLine(9, 9, 10, 11)}) {
        canvas->set_tool(&horizon);
        drag(line.p1(), line.p2());
    }
    ASSERT_EQ(angles.size(), 3U);
    EXPECT_NEAR(angles[0], 5.7106, 1e-3);
    EXPECT_NEAR(angles[1], 5.7106, 1e-3);
    EXPECT_NEAR(angles[2], -5.7106, 1e-3);
}

TEST(FrameRate, CountsAnUnbrokenRun) {
    using namespace std::chrono_literals;
    FrameRate rate;
    std::chrono::steady_clock::time_point now;
    for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(rate.count(now += 20ms), 0);
    for (int frame = 0; frame < 80; ++frame) EXPECT_NEAR(rate.count(now += 20ms), 50, 1e-9);
    EXPECT_EQ(rate.count(now + 2s), 0);
}

}  // namespace
}  // namespace warpshop::test
