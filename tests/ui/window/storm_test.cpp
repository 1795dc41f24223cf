#include <QAbstractButton>
#include <QMessageBox>
#include <QSlider>
#include <QThread>
#include <random>

#include "gpu/filters/registry.h"
#include "tests/support/gpu.h"
#include "tests/ui/window/editor_test.h"

namespace warpshop {
namespace {

/// Edits, undos, opens, resizes and closes, none of which waits for the render before it.
class Storm : public EditorTest {
protected:
    void blow(const RenderOptions& options) {
        const int seed = qEnvironmentVariableIntValue("WARPSHOP_STORM_SEED");
        const int moves = std::max(qEnvironmentVariableIntValue("WARPSHOP_STORM_MOVES"), 400);
        SCOPED_TRACE("WARPSHOP_STORM_SEED=" + std::to_string(seed));
        random_.seed(seed);
        write_noise("a.png", {640, 427});
        write_noise("b.tif", {333, 517, PixelFormat::rgba16, true});
        write_noise("c.tif", {257, 31, PixelFormat::gray32f});
        write("d.png", read("a.png").left(9000));
        start(options);
        for (int move = 0; move < moves; ++move) {
            if (below(120) == 0) {
                quit();
                start(options);
            }
            make_a_move();
            QThread::usleep(below(4000));
            QApplication::processEvents();
            answer_dialogs();
        }
        check_the_editor_still_works(options);
    }

private:
    int below(int limit) { return static_cast<int>(random_() % limit); }

    void make_a_move() {
        static const QStringList commands = {
            "Duplicate",  "Remove",          "Move Up",      "Move Down",    "Switch On or Off",
            "Turn Left",  "Flip Vertically", "Zoom In",      "Zoom Out",     "Fit",
            "100%",       "Animate",         "Crop",         "Side by Side", "Wipe",
            "Difference", "Copy Result",     "Reset Layout", "Start Over",   "Close"};
        const int kind = document.is_open() ? below(20) : 0;
        if (kind == 0) return window->open(path(files().at(below(4))));
        if (kind == 1) return window->resize(900 + below(600), 600 + below(300));
        if (kind <= 3) return document.history()->setIndex(below(document.history()->count() + 1));
        if (kind <= 6 && document.step_count() < 8)
            return document.add_step(Step(built_in_filters()[random_() % built_in_filters().size()]));
        if (kind <= 12) return action(commands.at(below(static_cast<int>(commands.size()))))->trigger();
        const QList<QSlider*> sliders = window->findChild<QWidget*>("stack")->findChildren<QSlider*>();
        if (sliders.isEmpty()) return;
        QSlider* slider = sliders.at(below(static_cast<int>(sliders.size())));
        slider->setValue(below(slider->maximum() * 3 / 5));
    }

    static void answer_dialogs() {
        while (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            (box->button(QMessageBox::Discard) != nullptr ? box->button(QMessageBox::Discard) : box->buttons().first())
                ->click();
        }
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    void check_the_editor_still_works(const RenderOptions& options) {
        window->open(path("a.png"));
        wait_until("the last picture opens", [&] {
            answer_dialogs();
            return !window->workspace().jobs.is_busy();
        });
        document.set_value(0, "radius", 5.0);
        settle();
        EXPECT_EQ(canvas().frame()->error, "");
        EXPECT_EQ(canvas().frame()->request.scene.stack.steps, document.steps());
        EXPECT_TRUE(same_pixels(result(), Engine(options.engine).apply(picture("a.png"), document.stack())));
    }

    std::minstd_rand random_;  // NOLINT(bugprone-random-generator-seed): seeded in `blow`
};

using GpuStorm = Storm;

TEST_F(Storm, LeavesAWorkingEditor) { blow({.engine = {.device = {DeviceChoice::Kind::cpu}}}); }

TEST_F(GpuStorm, LeavesAWorkingEditor) {
    WARPSHOP_NEED_GPU();
    blow({});
}

}  // namespace
}  // namespace warpshop
