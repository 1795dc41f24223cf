#include "ui/lab/timing_panel.h"

#include <QHBoxLayout>

#include "app/timing/pass_rows.h"
#include "app/timing/wording.h"
#include "ui/lab/lab_charts.h"

namespace warpshop {
namespace {

constexpr size_t remembered_frames = 1000;
constexpr size_t plotted_frames = 120;
constexpr size_t plotted_passes = 8;
/// Drawing the plots with every frame would delay the picture that they are about.
constexpr int refresh_milliseconds = 100;

QString steps_text(const TimingRow& row) {
    QStringList lines;
    if (row.pass.empty()) lines << QString::fromStdString(format_step(row.measurement.step));
    for (const Step& step : row.fused_steps) lines << QString::fromStdString(format_step(step));
    return lines.isEmpty() ? QString::fromStdString(row.pass) : lines.join('\n');
}

}  // namespace

TimingPanel::TimingPanel(QWidget* parent) : QWidget(parent), current_plot_(new BarPlot), history_plot_(new CurvePlot) {
    setObjectName("timings");
    setWindowTitle(tr("Timings"));
    current_plot_->setAccessibleName(tr("Times of this frame"));
    history_plot_->setAccessibleName(tr("Times of recent frames"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addWidget(current_plot_, 3);
    layout->addWidget(history_plot_, 2);
    refresher_.setSingleShot(true);
    refresher_.setInterval(refresh_milliseconds);
    connect(&refresher_, &QTimer::timeout, this, &TimingPanel::refresh);
    refresh();
}

void TimingPanel::add_frame(const Frame& frame) {
    const Stack& stack = frame.request.scene.stack;
    if (frame.draft || frame.readout_only || !frame.error.isEmpty() || (!frame.ran_steps() && stack == current_stack_))
        return;
    current_stack_ = stack;
    current_.clear();
    TimedFrame ran;
    for (const PassTiming& timed : frame.passes) {
        current_.push_back({current_.size(), timed.steps.front(), pass_label(timed), timed.cached,
                            pass_row(timed, stack.steps, frame.status.device.toStdString())});
        if (!timed.cached) ran.push_back(current_.back());
    }
    if (!ran.empty()) {
        if (history_.size() == remembered_frames) history_.pop_front();
        history_.push_back(std::move(ran));
        ++frames_seen_;
    }
    if (!isVisible()) return;
    // During a drag the plots are painted just after a frame, when they are least likely to delay the next.
    last_refresh_.hasExpired(refresh_milliseconds) ? refresh() : refresher_.start();
}

void TimingPanel::clear() {
    current_stack_ = {};
    current_.clear();
    history_.clear();
    frames_seen_ = 0;
    refresh();
}

std::vector<TimingRow> TimingPanel::rows(const QString& image) const {
    std::vector<TimingRow> rows;
    for (const TimedFrame& frame : history_) {
        for (const TimedPass& pass : frame) rows.emplace_back(pass.row).image = image;
    }
    return rows;
}

void TimingPanel::showEvent(QShowEvent* /*event*/) { refresh(); }

void TimingPanel::refresh() {
    refresher_.stop();
    last_refresh_.start();
    std::vector<const TimedPass*> passes;
    passes.reserve(current_.size());
    for (const TimedPass& pass : current_) passes.push_back(&pass);
    // Of a long stack it shows the passes that ran, and of those the slowest.
    const auto weight = [](const TimedPass* pass) {
        return std::pair(!pass->cached, pass->row.measurement.time.median);
    };
    std::sort(passes.begin(), passes.end(), [&](auto* one, auto* other) { return weight(one) > weight(other); });
    passes.resize(std::min(passes.size(), plotted_passes));
    std::sort(passes.begin(), passes.end(), [](auto* one, auto* other) { return one->place < other->place; });
    show_current(passes);
    show_history(passes);
}

void TimingPanel::show_current(const std::vector<const TimedPass*>& passes) {
    BarChart chart{{tr("Time"), tr("Variant and kernels")}};
    for (const TimedPass* pass : passes) {
        const Measurement& measurement = pass->row.measurement;
        BarRow row{.label = pass->label, .color = series_color(pass->index + 1)};
        QStringList kernels;
        for (const KernelTotal& kernel : kernel_totals(measurement)) {
            row.parts.push_back(kernel.milliseconds);
            kernels << kernel_text(kernel);
        }
        if (row.parts.empty()) row.parts = {measurement.time.median};
        if (measurement.processor == Processor::cpu) kernels = QStringList{tr("CPU wall time")};
        if (pass->cached) row.color.setAlpha(90);
        const QString variant = QString::fromStdString(measurement.step.variant);
        row.cells = QStringList{time_text(measurement.time.median, locale())};
        row.note =
            (pass->cached ? tr("%1 (not rerun): %2") : QStringLiteral("%1: %2")).arg(variant, kernels.join(", "));
        row.tooltip = steps_text(pass->row) + '\n' + launches_tooltip(measurement);
        chart.rows.push_back(std::move(row));
    }
    current_plot_->set_chart(std::move(chart));
    if (current_.empty()) {
        return current_plot_->set_heading(tr("This frame"), tr("No step is on. Move a slider to see what it costs."));
    }
    double total = 0;
    const Measurement* on_gpu = nullptr;
    for (const TimedPass& pass : current_) {
        if (!pass.cached) total += pass.row.measurement.time.median;
        if (pass.row.measurement.processor == Processor::cuda) on_gpu = &pass.row.measurement;
    }
    QString detail = on_gpu == nullptr ? tr("Wall time on the CPU")
                                       : tr("Kernel time by CUDA events on %1").arg(on_gpu->device.c_str());
    if (passes.size() < current_.size()) detail += tr("; %1 of %2 passes").arg(passes.size()).arg(current_.size());
    current_plot_->set_heading(
        total > 0 ? tr("This frame: %1").arg(time_text(total, locale())) : tr("This frame: no step was rerun"), detail);
}

void TimingPanel::show_history(const std::vector<const TimedPass*>& passes) {
    const size_t count = std::min(history_.size(), plotted_frames);
    CurveChart chart{.x_label = {}, .x_span = 20};
    for (const TimedPass* pass : passes) {
        Curve curve{pass->label, series_color(pass->index + 1)};
        for (size_t age = count; age > 0; --age) {
            const TimedFrame& frame = history_[history_.size() - age];
            const auto run = std::find_if(frame.begin(), frame.end(),
                                          [&](const TimedPass& other) { return other.label == pass->label; });
            curve.points << QPointF(static_cast<double>(frames_seen_ - age + 1),
                                    run == frame.end() ? qQNaN() : run->row.measurement.time.median);
        }
        chart.curves.push_back(std::move(curve));
    }
    history_plot_->set_chart(std::move(chart));
    history_plot_->set_heading(tr("Recent frames"), tr("The time of each pass that ran, by frame number"));
}

}  // namespace warpshop
