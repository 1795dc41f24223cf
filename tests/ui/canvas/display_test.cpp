#include <QDockWidget>
#include <QProcess>
#include <QScreen>
#include <QSignalSpy>
#include <QStatusBar>
#include <QWindow>

#include "gpu/core/pixel.h"
#include "tests/support/gpu.h"
#include "tests/ui/canvas/canvas_test.h"

namespace warpshop::test {
namespace {

class Display : public CanvasTest {
protected:
    /// The canvas's place as the X server has it, which also shows a picture that is misplaced or covered.
    QImage on_screen() const {
        const QPoint corner = canvas->mapTo(window.get(), QPoint());
        return window->screen()
            ->grabWindow(window->winId(), corner.x(), corner.y(), canvas->width(), canvas->height())
            .toImage()
            .convertToFormat(QImage::Format_RGB32);
    }

    void expect_picture_survives_rearranging() {
        canvas->set_stack({stack_of({"box:radius=1"})});
        const QImage expected = expected_result();
        ASSERT_EQ(shown(), expected);
        const auto expect_same = [&](const char* after) {
            window->resize(400, 300);
            EXPECT_TRUE(QTest::qWaitFor([&] { return on_screen() == expected; })) << "after " << after;
        };

        auto* dock = new QDockWidget;
        window->addDockWidget(Qt::RightDockWidgetArea, dock);
        for (const bool floating : {true, false, true, false}) {
            dock->setFloating(floating);
            QTest::qWait(20);
        }
        delete dock;
        expect_same("docking");

        window->showFullScreen();
        window->resize(700, 500);
        QTest::qWait(50);
        window->showNormal();
        expect_same("full screen");

        window->close();
        window->show();
        expect_same("closing and showing");

        for (const auto mode : {CompareMode::side_by_side, CompareMode::wipe, CompareMode::difference}) {
            canvas->set_compare_mode(mode);
            EXPECT_NE(shown(), expected);
        }
        canvas->set_compare_mode(CompareMode::off);
        expect_same("comparing");

        auto other = std::make_unique<QMainWindow>();
        other->setCentralWidget(window->takeCentralWidget());
        window = std::move(other);
        window->show();
        expect_same("moving to another window");
    }
};

TEST_F(Display, ThePictureSurvivesDocksFullScreenAndComparing) {
    open(shared_noise({400, 300}));
    expect_picture_survives_rearranging();
}

TEST_F(Display, ThePictureFollowsAnAncestorAndHidesWithIt) {
    open(shared_noise({400, 300}));
    window->takeCentralWidget();
    window->resize(500, 400);
    auto* frame = new QWidget(window.get());
    canvas->setParent(frame);
    canvas->setGeometry(5, 7, 400, 300);
    frame->show();
    const QImage expected = expected_result();
    for (const QPoint corner : {QPoint(0, 0), QPoint(60, 40)}) {
        frame->move(corner);
        EXPECT_TRUE(QTest::qWaitFor([&] { return on_screen() == expected; }));
    }
    frame->hide();
    EXPECT_TRUE(QTest::qWaitFor([&] { return on_screen().pixel(9, 9) == on_screen().pixel(99, 99); }));
}

TEST_F(Display, TheWidgetsAroundThePictureRepaintWithoutIt) {
    open(shared_noise({400, 300}));
    window->statusBar()->showMessage("first");
    QTest::qWait(100);
    settle();
    const QSignalSpy swaps(&canvas->picture(), &QOpenGLWidget::frameSwapped);
    window->statusBar()->showMessage("second");
    window->statusBar()->repaint();
    QCoreApplication::processEvents();
    EXPECT_EQ(swaps.size(), 0);
    EXPECT_EQ(window->windowHandle()->surfaceType(), QSurface::RasterSurface);
}

TEST_F(Display, FullSizeIsOneDevicePixelEach) {
    auto board = std::make_shared<const Image>(ImageInfo{1001, 901, PixelFormat::gray8});
    for (size_t index = 0; index < board->info().pixels(); ++index)
        board->view().row<uint8_t>(0)[index] = index % 2 * 255;
    open(board);
    // An odd size at an odd place falls between device pixels.
    window->setContentsMargins(3, 5, 0, 0);
    canvas->set_zoom(1);
    const auto is_sharp = [&] {
        const QImage screen = window->screen()->grabWindow(window->winId()).toImage();
        for (int y = 12; y < screen.height() - 3; ++y) {
            for (int x = 12; x < screen.width() - 3; ++x) {
                const int level = qRed(screen.pixel(x, y));
                if (std::abs(level - qRed(screen.pixel(x + 1, y))) != 255 ||
                    std::abs(level - qRed(screen.pixel(x, y + 1))) != 255)
                    return false;
            }
        }
        return screen.width() == qRound(400 * canvas->devicePixelRatio());
    };
    EXPECT_TRUE(QTest::qWaitFor(is_sharp));

    std::optional<PixelReadout> readout;
    QObject::connect(canvas, &Canvas::readout_changed, [&](const auto& now) { readout = now; });
    const auto read_at = [&](QPoint point) {
        readout.reset();
        QTest::mouseMove(window->windowHandle(), canvas->mapToParent(point));
        EXPECT_TRUE(QTest::qWaitFor([&] { return readout.has_value(); }));
        const PixelReadout found = readout.value_or(PixelReadout{});
        EXPECT_EQ(found.values[0], qRed(shown().pixel(point * canvas->devicePixelRatio())));
        return QPoint(found.x, found.y);
    };
    const QPoint first = read_at({100, 100});
    EXPECT_EQ(read_at({102, 140}) - first, QPoint(2, 40) * canvas->devicePixelRatio());
    window.reset();
}

TEST_F(Display, FullSizeIsOneDevicePixelEachOnScaledScreens) {
    for (const char* scale : {"1.5", "2"}) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("QT_SCALE_FACTOR", scale);
        QProcess scaled;
        scaled.setProcessEnvironment(environment);
        scaled.start(QCoreApplication::applicationFilePath(), {"--gtest_filter=Display.FullSizeIsOneDevicePixelEach"});
        ASSERT_TRUE(scaled.waitForFinished(120'000));
        EXPECT_TRUE(scaled.exitStatus() == QProcess::NormalExit && scaled.exitCode() == 0)
            << scale << scaled.readAll().toStdString();
    }
}

TEST_F(Display, APictureWiderThanATextureCanBeSeenToItsEnd) {
    const auto wide = shared_noise({40000, 2});
    wide->view().row<Pixel<uint8_t, 4>>(0)[39999] = {{255, 0, 0, 255}};
    open(wide);
    canvas->set_zoom(1);
    for (int page = 0; page < 70; ++page) drag({350, 150}, {50, 150});
    EXPECT_EQ(shown().pixelColor(canvas->to_widget({39999, 0}).toPoint()), Qt::red);
}

/// The CPU under the name of a card: it draws into nothing that OpenGL could share.
TEST_F(Display, WhenRegistrationFailsTheSamePixelsComeByHostCopy) {
    class Card final : public FaultyDevice {
        using FaultyDevice::FaultyDevice;
        Processor processor() const override { return Processor::cuda; }
    };
    open(shared_noise({400, 300}),
         {{.open_device = [&](int, size_t) { return std::make_unique<Card>(cpu::open_backend(), 0, log); }}});
    canvas->set_stack({stack_of({"box:radius=1,variant=cpu"})});
    EXPECT_EQ(shown(), expected_result());
    EXPECT_EQ(worker->status().path, DisplayPath::host_copy);
    EXPECT_EQ(worker->status().reason, "the picture is not in GPU memory");
    EXPECT_TRUE(worker->system_information().contains(worker->status().reason));
    EXPECT_EQ(canvas->frame()->passes.at(0).timing.processor, Processor::cpu);
}

TEST_F(Display, ARefusedStepLeavesTheLastPicture) {
    open(shared_noise({400, 300}));
    const QImage before = shown();
    canvas->set_stack({stack_of({"crop:x=500"})});
    EXPECT_EQ(shown(), before);
    EXPECT_NE(canvas->frame()->error, "");
}

TEST_F(Display, EachNewPictureIsTimedFromItsInput) {
    open(shared_noise({400, 300}));
    std::vector<double> latencies;
    QObject::connect(canvas, &Canvas::frame_painted, [&](double latency) { latencies.push_back(latency); });
    canvas->set_stack({stack_of({"invert"})});
    QTest::qSleep(30);
    canvas->set_stack({stack_of({"flip"})});
    settle();
    QTest::mouseMove(window->windowHandle(), {20, 20});
    EXPECT_TRUE(QTest::qWaitFor([&] { return canvas->frame()->readout_only; }));
    window.reset();
    ASSERT_EQ(latencies.size(), 1U);
    EXPECT_GE(latencies[0], 30);
}

TEST_F(Display, TheWorkerMayGoFirst) {
    open(shared_noise({400, 300}));
    canvas->set_stack({stack_of({"invert"})});
    worker.reset();
    QCoreApplication::processEvents();
    EXPECT_EQ(qRed(canvas->picture().grabFramebuffer().pixel(9, 9)), backdrop_level);
}

class GpuDisplay : public Display {
protected:
    void SetUp() override { WARPSHOP_NEED_GPU(); }
};

TEST_F(GpuDisplay, ThePictureSurvivesDocksFullScreenAndComparing) {
    open(shared_noise({400, 300}), {});
    expect_picture_survives_rearranging();
}

TEST_F(GpuDisplay, InteropAndHostCopyShowTheSamePixels) {
    std::vector<QImage> screens;
    for (const bool allow_interop : {true, false}) {
        open(shared_noise({1234, 777, PixelFormat::rgba16, true}), {.allow_interop = allow_interop});
        if (allow_interop && !worker->status().gl_renderer.contains("NVIDIA") && !gpu_required()) {
            GTEST_SKIP() << "OpenGL draws with " << worker->status().gl_renderer.toStdString();
        }
        canvas->set_stack({stack_of({"box:radius=9", "rotate:angle=20"})});
        screens.push_back(shown());
        EXPECT_EQ(worker->status().path, allow_interop ? DisplayPath::interop : DisplayPath::host_copy)
            << worker->status().reason.toStdString();
    }
    EXPECT_EQ(screens[0], screens[1]);
}

TEST_F(GpuDisplay, EveryFrameOfADragIsRightThroughADeviceError) {
    open(shared_noise({400, 300}), {faulty_engine(Processor::cuda, log)});
    log.failing_run = 20;
    for (int radius = 1; radius <= 30; ++radius) {
        canvas->set_stack({stack_of({"box:radius=" + std::to_string(radius)})});
        ASSERT_EQ(shown(), expected_result()) << radius;
    }
    EXPECT_EQ(worker->status().path, DisplayPath::cpu);
    EXPECT_EQ(worker->status().reason, "the test device is lost");
}

}  // namespace
}  // namespace warpshop::test
