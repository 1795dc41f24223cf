#include "benchmark/preview_latency.h"

#include <QApplication>
#include <QMouseEvent>
#include <QSlider>
#include <QTimer>
#include <atomic>
#include <map>
#include <thread>

#include "app/document/document.h"
#include "app/files/picture.h"
#include "benchmark/events.h"
#include "gpu/bench/statistics.h"
#include "gpu/core/error.h"
#include "gpu/filters/registry.h"
#include "ui/canvas/canvas.h"
#include "ui/window/main_window.h"

namespace warpshop {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr QSize window_size(1920, 1080);
constexpr int warm_up_moves = 20;
constexpr int most_moves = 400;
constexpr auto longest_drag = 8s;
constexpr auto move_interval = 16'667us;

double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// Of each move, in milliseconds.
struct Latencies {
    std::vector<double> painted;
    /// Until the worker's frame reached the UI thread.
    std::vector<double> rendered;
    std::vector<double> in_steps;
    bool has_drafts = false;
};

/// The editor as a user has it, with the mouse button down on the box radius.
class DraggedEditor {
public:
    explicit DraggedEditor(const DeviceChoice& device)
        : worker_({.engine = {.device = device}}), window_(document_, worker_, {}) {
        window_.setGeometry({QPoint(), window_size});
        window_.show();
        // The drag begins away from its stops, as one that returned to its start would also switch Undo off and on.
        document_.open({std::make_shared<Picture>(Picture{make_noise({6000, 4000}, 1), {}, {}}), {}, "noise"},
                       {{parse_step("box:radius=4,iterations=3"), parse_step("sobel"), parse_step("rotate:angle=30")}});
        settle();
        if (window_.size() != window_size) throw Error("the window cannot be 1920x1080 on this screen");
        if (device.kind == DeviceChoice::Kind::cuda && status().processor != Processor::cuda) {
            throw DeviceError(status().reason.toStdString());
        }
        grab_slider();
        settle();
    }

    const RenderStatus& status() const { return worker_.status(); }

    /// The moves come from another thread, as a mouse's do, so that one which finds the window busy has to wait.
    Latencies drag() {
        Latencies latencies;
        std::atomic<Clock::time_point> sent;
        std::atomic<int> wanted_radius = 0;
        std::atomic<int> moves_painted = 0;
        std::atomic<bool> finished = false;
        double rendered = 0;

        const QObject listener;
        QObject::connect(&worker_, &RenderWorker::frame_ready, &listener, [&] { rendered = milliseconds_since(sent); });
        QObject::connect(&canvas(), &Canvas::frame_painted, &listener, [&] {
            const Frame& frame = *canvas().frame();
            if (frame.request.scene.stack.steps[0].integer("radius") != wanted_radius) return;
            if (moves_painted >= warm_up_moves) record(latencies, frame, milliseconds_since(sent), rendered);
            wanted_radius = 0;
            ++moves_painted;
        });
        const std::jthread mouse([&](const std::stop_token& stop) {
            const auto end = Clock::now() + longest_drag;
            for (int move = 0; move < warm_up_moves + most_moves && Clock::now() < end && !stop.stop_requested();
                 ++move) {
                const auto [radius, column] = stops_.at(move % stops_.size());
                sent = Clock::now();
                wanted_radius = radius;
                QApplication::postEvent(slider_, mouse_event(QEvent::MouseMove, column).release());
                std::this_thread::sleep_until(sent.load() + move_interval);
                while (moves_painted == move && !stop.stop_requested()) std::this_thread::sleep_for(1ms);
            }
            finished = true;
        });
        run_events_until("the drag ends", [&] { return finished.load(); });
        if (latencies.painted.empty()) throw Error("no move was painted after the warm-up");
        return latencies;
    }

    /// What Qt and the display take to show the same frame again, which no frame can beat.
    std::vector<double> bare_repaints() const {
        constexpr size_t repaints = 100;
        std::vector<double> times;
        Clock::time_point start;
        const QObject listener;
        QObject::connect(&canvas().picture(), &QOpenGLWidget::frameSwapped, &listener,
                         [&] { times.push_back(milliseconds_since(start)); });
        for (size_t done = 0; done < repaints; done = times.size()) {
            start = Clock::now();
            canvas().picture().update();
            run_events_until("the canvas is repainted", [&] { return times.size() > done; });
        }
        return times;
    }

private:
    Canvas& canvas() const { return window_.workspace().canvas; }

    void settle() const {
        run_events_until("the picture is painted", [this] { return canvas().is_settled(); });
        if (!canvas().frame()->error.isEmpty()) throw Error(canvas().frame()->error.toStdString());
    }

    std::unique_ptr<QMouseEvent> mouse_event(QEvent::Type type, int column) const {
        const QPointF point(column, slider_row_);
        const Qt::MouseButton button = type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton;
        return std::make_unique<QMouseEvent>(type, point, point, button, Qt::LeftButton, Qt::NoModifier);
    }

    /// Presses the button, and finds the places that give radius 14, or the nearest to it, and its neighbours.
    void grab_slider() {
        slider_ = window_.findChild<QWidget*>("stack")->findChild<QSlider*>();
        slider_row_ = slider_->height() / 2;
        QApplication::sendEvent(slider_, mouse_event(QEvent::MouseButtonPress, slider_->width() / 2).get());
        std::map<int, int> columns;
        for (int column = 0; column < slider_->width() / 2; ++column) {
            QApplication::sendEvent(slider_, mouse_event(QEvent::MouseMove, column).get());
            columns[document_.steps()[0].integer("radius")] = column;
        }
        const auto middle = columns.lower_bound(14);
        stops_ = {*std::next(middle), *middle, *std::prev(middle), *middle};
        QApplication::sendEvent(slider_, mouse_event(QEvent::MouseMove, middle->second).get());
    }

    static void record(Latencies& latencies, const Frame& frame, double painted, double rendered) {
        latencies.painted.push_back(painted);
        latencies.rendered.push_back(rendered);
        latencies.in_steps.push_back(0);
        for (const PassTiming& step : frame.passes) latencies.in_steps.back() += step.timing.milliseconds;
        latencies.has_drafts |= frame.draft;
    }

    Document document_;
    RenderWorker worker_;
    MainWindow window_;
    QSlider* slider_ = nullptr;
    int slider_row_ = 0;
    /// The radius and the column of each move, over and over.
    std::array<std::pair<int, int>, 4> stops_;
};

double percentile_99(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at((values.size() * 99 + 99) / 100 - 1);
}

}  // namespace

void measure_preview(const Settings& settings, Report& report) {
    if (!report.wants("preview median") && !report.wants("preview p99")) return;
    DraggedEditor editor(settings.device);
    const std::vector<double> bare_repaints = editor.bare_repaints();
    const Latencies latencies = editor.drag();

    report.begin(
        QStringLiteral(
            "From a slider's mouse event to the painted frame, over a bare repaint: 24 MP, box:radius=14,iterations=3, "
            "sobel and rotate:angle=30\nin a 1920x1080 window; %1, %2, %3 moves at up to 60 a second")
            .arg(editor.status().device, editor.status().path_name())
            .arg(latencies.painted.size()),
        "ratio", "repaint");
    const auto add = [&](const QString& name, const auto& statistic) {
        const double painted = statistic(latencies.painted);
        const QString note = QStringLiteral("(steps %1 ms, rendered after %2 ms)")
                                 .arg(statistic(latencies.in_steps), 0, 'f', 2)
                                 .arg(statistic(latencies.rendered), 0, 'f', 2);
        if (!report.wants(name)) return;
        report.add({.name = name,
                    .figure = painted / statistic(bare_repaints),
                    .target = 1.5,
                    .peer = statistic(bare_repaints),
                    .milliseconds = painted,
                    .note = latencies.has_drafts ? QString() : note,
                    .fault = latencies.has_drafts ? "timed to a draft, not to full resolution" : ""});
    };
    add("preview median", [](const std::vector<double>& values) { return summarize(values).median; });
    add("preview p99", percentile_99);
}

}  // namespace warpshop
