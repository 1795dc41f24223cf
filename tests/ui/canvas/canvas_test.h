#pragma once

#include <QMainWindow>
#include <QTest>

#include "gpu/core/error.h"
#include "tests/support/faulty_device.h"
#include "tests/support/stacks.h"
#include "ui/canvas/canvas.h"

namespace warpshop::test {

inline QImage as_qimage(const Image& picture) {
    const ImageView view = picture.view();
    return QImage(view.row<const uchar>(0), view.info.width, view.info.height, QImage::Format_RGBX8888)
        .convertToFormat(QImage::Format_RGB32);
}

/// A canvas of 400x300 in a window of its own.
class CanvasTest : public testing::Test {
protected:
    void open(std::shared_ptr<const Image> source,
              const RenderOptions& options = {{.device = {DeviceChoice::Kind::cpu}}}) {
        window.reset();
        worker = std::make_unique<RenderWorker>(options);
        window = std::make_unique<QMainWindow>();
        canvas = new Canvas(*worker);
        window->setCentralWidget(canvas);
        window->setGeometry(0, 0, 400, 300);
        window->show();
        window->activateWindow();
        if (!QTest::qWaitForWindowActive(window.get())) throw Error("the window did not show");
        canvas->set_source(std::move(source));
        settle();
    }

    void settle() const {
        if (!QTest::qWaitFor([&] { return canvas->is_settled(); }, 60'000)) throw Error("the canvas did not settle");
    }

    QImage shown() const {
        settle();
        return canvas->picture().grabFramebuffer().convertToFormat(QImage::Format_RGB32);
    }

    QImage expected_result() const {
        return as_qimage(apply_on_cpu(*canvas->scene().source, canvas->scene().stack.steps));
    }

    void drag(QPoint from, QPoint to) const {
        QTest::mousePress(canvas, Qt::LeftButton, {}, from);
        QTest::mouseMove(window->windowHandle(), (from + to) / 2);
        QTest::mouseRelease(canvas, Qt::LeftButton, {}, to);
    }

    DeviceLog log;
    std::unique_ptr<RenderWorker> worker;
    std::unique_ptr<QMainWindow> window;
    Canvas* canvas = nullptr;
};

}  // namespace warpshop::test
