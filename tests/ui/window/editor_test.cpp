#include "tests/ui/window/editor_test.h"

#include <QAbstractSpinBox>
#include <QDeadlineTimer>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QProcess>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QSlider>
#include <QTest>
#include <QThread>

#include "app/document/sample_picture.h"
#include "app/files/qt_image.h"
#include "tests/support/test_data.h"
#include "ui/batch/batch_dialog.h"
#include "ui/workspace/result.h"

namespace warpshop {
namespace {

void pump_events() {
    QApplication::processEvents();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

QStringList move_to(const QWidget* widget, QPoint point) {
    const QPoint pixel = widget->mapToGlobal(point) * widget->devicePixelRatioF();
    return {"mousemove", QString::number(pixel.x()), QString::number(pixel.y())};
}

}  // namespace

void xdotool(const QStringList& words) {
    QProcess process;
    process.start("xdotool", words);
    wait_until("xdotool ends", [&] { return process.state() == QProcess::NotRunning; });
    if (process.error() != QProcess::UnknownError || process.exitCode() != 0) throw Error("xdotool failed");
    QApplication::sync();
    pump_events();
}

void wait_until(const char* what, const std::function<bool()>& condition) {
    const QDeadlineTimer deadline(std::chrono::seconds(60));
    for (pump_events(); !condition(); pump_events()) {
        if (deadline.hasExpired()) throw Error(std::string("timed out waiting until ") + what);
        QThread::msleep(2);
    }
}

testing::AssertionResult same_pixels(const Image& first, const Image& second) {
    const size_t differing = difference(first.view(), second.view()).differing_pixels;
    return differing == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << differing << " pixels differ";
}

void EditorTest::SetUp() {
    QSettings stored;
    stored.setValue("files/sidecars", false);
    stored.sync();
}

void EditorTest::TearDown() {
    quit();
    QSettings().clear();
    QLocale::setDefault(QLocale::system());
}

void EditorTest::start(const RenderOptions& options) {
    worker = std::make_unique<RenderWorker>(options);
    window = std::make_unique<MainWindow>(document, *worker, EditorSettings::load());
    window->setGeometry(0, 0, 1366, 768);
    window->show();
    focus_front_window();
    wait_until("the device has started", [&] { return !worker->status().device.isEmpty(); });
}

void EditorTest::start_with_picture() {
    write_noise("photo.png", {300, 200});
    start();
    window->open(path("photo.png"));
    settle();
}

void EditorTest::open_photo(const std::string& name) {
    const QString photo = QString::fromStdString(test::test_data("images/photos/" + name));
    if (photo.isEmpty()) {
        save_picture(path("it's a photo.jpg"), from_qimage(paint_sample(2100)).image.view());
    } else if (!QFile::copy(photo, path("it's a photo.jpg"))) {
        throw Error("cannot copy " + photo.toStdString());
    }
    press("ctrl+o");
    choose_file("it's a photo.jpg");
    settle();
    if (!document.is_open()) throw Error(name + " did not open");
}

void EditorTest::quit() {
    window.reset();
    worker.reset();
    document.close();
}

void EditorTest::settle() {
    wait_until("the editor is idle",
               [&] { return !window->workspace().jobs.is_busy() && (!document.is_open() || canvas().is_settled()); });
}

/// There may be no window manager to do it.
void EditorTest::focus_front_window() const {
    if (QApplication::activePopupWidget() != nullptr) return;
    wait_until("the front window has the focus", [&] {
        QWidget* front =
            QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : window.get();
        if (QApplication::activeWindow() != front) front->activateWindow();
        return QApplication::activeWindow() == front;
    });
}

void EditorTest::press(const QString& keys) {
    for (const QString& key : keys.split(' ')) {
        focus_front_window();
        xdotool({"key", key});
        // A button that is pressed by its mnemonic stays down for a moment before it acts.
        wait_until("the buttons are up", [] {
            return std::ranges::none_of(QApplication::allWidgets(), [](const QWidget* widget) {
                const auto* button = qobject_cast<const QPushButton*>(widget);
                return button != nullptr && button->isDown();
            });
        });
    }
}

void EditorTest::type(const QString& text) {
    focus_front_window();
    xdotool({"type", "--delay", "2", "--", text});
}

void EditorTest::click(const QWidget* widget, int times) {
    xdotool(move_to(widget, widget->rect().center()) +
            QStringList{"click", "--repeat", QString::number(times), "--delay", "20", "1"});
}

void EditorTest::drag(const QWidget* widget, QPoint from, QPoint to) {
    constexpr int moves = 6;
    QStringList words = move_to(widget, from) << "mousedown"
                                              << "1";
    for (int move = 1; move <= moves; ++move)
        words << "sleep"
              << "0.02" << move_to(widget, from + (to - from) * move / moves);
    xdotool(words << "mouseup"
                  << "1");
}

QPoint EditorTest::spot(QPointF part) const {
    const ImageInfo info = canvas().frame()->result;
    return canvas().to_widget({part.x() * info.width, part.y() * info.height}).toPoint();
}

void EditorTest::drag_picture(QPointF from, QPointF to) {
    settle();
    drag(&canvas(), spot(from), spot(to));
    settle();
}

void EditorTest::drag_slider(const QString& name, double to) {
    constexpr int handle = 13;
    const auto* slider = control<QSlider>(name);
    const int from = handle / 2 + (slider->width() - handle) * slider->value() / slider->maximum();
    drag(slider, {from, slider->height() / 2}, {qRound(slider->width() * to), slider->height() / 2});
}

void EditorTest::enter_number(const QString& name, const QString& text) {
    click(control<QAbstractSpinBox>(name));
    press("ctrl+a");
    type(text);
    press("Return");
}

void EditorTest::add_filter(const QString& words) {
    press("ctrl+f");
    type(words);
    press("Return");
}

void EditorTest::choose_file(const QString& name) {
    const QPointer<QWidget> dialog = QApplication::activeModalWidget();
    if (!dialog) throw Error("no file dialog is showing");
    // Its list of completions comes and goes as a folder loads, and a key that is sent to it meanwhile can be lost.
    dialog->findChild<QLineEdit*>("fileNameEdit")->setCompleter(nullptr);
    press("ctrl+a");
    type(path(name));
    press("Return");
    wait_until("the file dialog closes", [&] { return QApplication::activeModalWidget() != dialog || !dialog; });
}

QString EditorTest::run_batch_dialog() {
    const BatchDialog* dialog = nullptr;
    wait_until("the dialog shows",
               [&] { return (dialog = qobject_cast<BatchDialog*>(QApplication::activeModalWidget())) != nullptr; });
    press("alt+s");
    wait_until("the batch has ended", [&] { return !dialog->is_running(); });
    QString words = words_in();
    press("Escape");
    return words;
}

QAction* EditorTest::action(const QString& text) const {
    for (QAction* candidate : window->findChildren<QAction*>()) {
        if (candidate->text().remove('&').remove(u'…') == text) return candidate;
    }
    throw Error("there is no action " + text.toStdString());
}

QWidget* EditorTest::find_control(const QString& name, const QMetaObject& type) const {
    QWidget* found = nullptr;
    wait_until(qPrintable(name + " shows"), [&] {
        for (QWidget* widget : window->findChildren<QWidget*>()) {
            if (widget->accessibleName() == name && widget->isVisible() && type.cast(widget) != nullptr) found = widget;
        }
        return found != nullptr;
    });
    // The stack scrolls to a new step a moment after it appears.
    const QDeadlineTimer pause(std::chrono::milliseconds(30));
    wait_until("the layout rests", [&] { return pause.hasExpired(); });
    for (QScrollArea* area : window->findChildren<QScrollArea*>()) {
        if (area->isAncestorOf(found)) area->ensureWidgetVisible(found, 0, 0);
    }
    return found;
}

QString EditorTest::words_in(const QWidget* widget) {
    if (widget == nullptr) widget = QApplication::activeModalWidget();
    if (widget == nullptr) return "(no dialog)";
    QStringList words;
    for (const QLabel* label : widget->findChildren<QLabel*>()) {
        if (label->isVisible()) words << label->text();
    }
    return words.join('\n');
}

QStringList EditorTest::steps() const {
    QStringList texts;
    for (const Step& step : in_effect(document.stack()).steps) texts << QString::fromStdString(format_step(step));
    return texts;
}

Image EditorTest::result() const { return request_result(document, *worker)({}); }

void EditorTest::take_screenshot(const QString& name) const {
    const QString folder = qEnvironmentVariable("WARPSHOP_SCREENSHOTS");
    if (folder.isEmpty()) return;
    QTest::qWait(300);
    const QRect area = window->geometry();
    EXPECT_TRUE(window->screen()
                    ->grabWindow(0, area.x(), area.y(), area.width(), area.height())
                    .save(folder + '/' + name + ".png"));
}

void EditorTest::run_shell(const QString& command) const {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PATH", QApplication::applicationDirPath() + ':' + environment.value("PATH"));
    QProcess shell;
    shell.setProcessEnvironment(environment);
    shell.setWorkingDirectory(path());
    shell.start("sh", {"-c", command});
    ASSERT_TRUE(shell.waitForFinished(-1));
    EXPECT_EQ(shell.exitCode(), 0) << command.toStdString() << '\n' << shell.readAllStandardError().toStdString();
}

}  // namespace warpshop
