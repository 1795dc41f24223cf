#include "ui/canvas/paint_gate.h"

#include <gtest/gtest.h>

#include <QCoreApplication>
#include <QTest>

namespace warpshop {
namespace {

/// Never shown, so it gets only the requests that a test makes.
class CountingWindow : public QWidget {
public:
    void request_repaint() {
        QEvent request(QEvent::UpdateRequest);
        QCoreApplication::sendEvent(this, &request);
    }

    int repaints = 0;

protected:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::UpdateRequest) ++repaints;
        return QWidget::event(event);
    }
};

class Gate : public testing::Test {
protected:
    CountingWindow window;
    PaintGate gate;
};

TEST_F(Gate, HeldRepaintsComeAsOneWhenItOpens) {
    gate.close(&window);
    window.request_repaint();
    window.request_repaint();
    EXPECT_EQ(window.repaints, 0);
    gate.open();
    gate.open();
    QCoreApplication::sendPostedEvents(&window);
    EXPECT_EQ(window.repaints, 1);
}

TEST_F(Gate, AStreamOfClosesWithNoFrameCannotStarveTheWindow) {
    EXPECT_TRUE(QTest::qWaitFor([&] {
        gate.close(&window);
        window.request_repaint();
        return window.repaints >= 3;
    }));
}

}  // namespace
}  // namespace warpshop
