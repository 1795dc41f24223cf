#pragma once

#include <iomanip>

#include <QAction>
#include <QApplication>
#include <QUndoStack>

#include "app/document/document.h"
#include "tests/app/scratch_test.h"
#include "ui/canvas/canvas.h"
#include "ui/window/main_window.h"

// GoogleTest finds these by name.
inline void PrintTo(const QString& text, std::ostream* out) { *out << std::quoted(text.toStdString()); }

namespace warpshop {

inline void PrintTo(const Step& step, std::ostream* out) {
    *out << format_step(step) << (step.enabled ? "" : " (off)");
}

/// Runs the event loop until the condition holds. A test cannot go on without it, so a timeout throws.
void wait_until(const char* what, const std::function<bool()>& condition);

/// Returns when this program has handled the input.
void xdotool(const QStringList& words);

/// A whole editor at 1366×768, driven through the X server with xdotool as a user would drive it.
class EditorTest : public ScratchTest {
protected:
    /// Sidecars are off unless a test switches them on, so that edits stay unsaved.
    void SetUp() override;
    void TearDown() override;

    void start(const RenderOptions& options = {.engine = {.device = {DeviceChoice::Kind::cpu}}});
    /// Starts the editor on a small picture, `photo.png`.
    void start_with_picture();
    /// Through the Open dialog, as `it's a photo.jpg`: the public photograph where it is at hand, or else our own.
    void open_photo(const std::string& name);
    void quit();
    /// Until files are read and written, and the exact picture is painted.
    void settle();
    Canvas& canvas() const { return window->workspace().canvas; }

    /// Keys by xdotool's names, such as `ctrl+s Return`.
    void press(const QString& keys);
    void type(const QString& text);
    void click(const QWidget* widget, int times = 1);
    /// In the widget's coordinates.
    void drag(const QWidget* widget, QPoint from, QPoint to);
    /// From fractions of the picture shown to the canvas's coordinates.
    QPoint spot(QPointF part) const;
    void drag_picture(QPointF from, QPointF to);
    /// From the handle to a fraction of the slider's width.
    void drag_slider(const QString& name, double to);
    void enter_number(const QString& name, const QString& text);
    void add_filter(const QString& words);
    /// Types the path into the file dialog that is showing.
    void choose_file(const QString& name);
    /// Starts the batch of the dialog that is showing, and closes that when it has ended. Gives its last words.
    QString run_batch_dialog();
    /// The menu entry with this text, `&` and `…` aside.
    QAction* action(const QString& text) const;

    /// The last visible control of that accessible name.
    template <class Control = QWidget>
    Control* control(const QString& name) const {
        return static_cast<Control*>(find_control(name, Control::staticMetaObject));
    }
    /// Of the visible labels in the widget; by default, in the dialog that is showing.
    static QString words_in(const QWidget* widget = nullptr);
    /// The steps that are switched on, as the command line writes them.
    QStringList steps() const;
    Image result() const;
    /// Into the folder that WARPSHOP_SCREENSHOTS names, if it is set.
    void take_screenshot(const QString& name) const;
    /// With warpshop-cli on the PATH.
    void run_shell(const QString& command) const;

    Document document;
    std::unique_ptr<RenderWorker> worker;
    std::unique_ptr<MainWindow> window;

private:
    QWidget* find_control(const QString& name, const QMetaObject& type) const;
    void focus_front_window() const;
};

testing::AssertionResult same_pixels(const Image& first, const Image& second);

}  // namespace warpshop
