#include "ui/lab/timing_panel.h"

#include <QHBoxLayout>

#include "app/timing/wording.h"
#include "ui/lab/lab_charts.h"

namespace warpshop {
namespace {

constexpr size_t remembered_frames = 1000;
constexpr size_t plotted_frames = 120;
constexpr size_t plotted_steps = 8;
/// Drawing the plots with every frame would delay the picture that they are about.
constexpr int refresh_milliseconds = 100;

QString step_label(size_t index, const Measurement& measurement) {
    return QString::number(index + 1) + ' ' + QString::fromStdString(measurement.step.filter->id);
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
    const std::vector<Step>& steps = frame.request.scene.steps;
    if (frame.draft || frame.readout_only || !frame.error.isEmpty() || (!frame.ran_steps() && steps == current_steps_))
        return;
    current_steps_ = steps;
    current_.clear();
    TimedFrame ran;
    for (const StepTiming& timed : frame.steps) {
        current_.push_back({timed.index, timed.cached,
                            summarize_runs(with_variant(steps.at(timed.index), timed.variant), timed.input,
                                           frame.status.device.toStdString(), {timed.timing})});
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
    current_steps_.clear();
    current_.clear();
    history_.clear();
    frames_seen_ = 0;
    refresh();
}

std::vector<TimingRow> TimingPanel::rows(const QString& image) const {
    std::vector<TimingRow> rows;
    for (const TimedFrame& frame : history_) {
        for (const TimedStep& step : frame) rows.push_back({image, step.measurement});
    }
    return rows;
}

void TimingPanel::showEvent(QShowEvent* /*event*/) { refresh(); }

void TimingPanel::refresh() {
    refresher_.stop();
    last_refresh_.start();
    std::vector<const TimedStep*> steps;
    steps.reserve(current_.size());
    for (const TimedStep& step : current_) steps.push_back(&step);
    // Of a long stack it shows the steps that ran, and of those the slowest.
    const auto weight = [](const TimedStep* step) { return std::pair(!step->cached, step->measurement.time.median); };
    std::sort(steps.begin(), steps.end(), [&](auto* one, auto* other) { return weight(one) > weight(other); });
    steps.resize(std::min(steps.size(), plotted_steps));
    std::sort(steps.begin(), steps.end(), [](auto* one, auto* other) { return one->index < other->index; });
    show_current(steps);
    show_history(steps);
}

void TimingPanel::show_current(const std::vector<const TimedStep*>& steps) {
    BarChart chart{{tr("Time"), tr("Variant and kernels")}};
    for (const TimedStep* step : steps) {
        const Measurement& measurement = step->measurement;
        BarRow row{.label = step_label(step->index, measurement), .color = series_color(step->index + 1)};
        QStringList kernels;
        for (const KernelTotal& kernel : kernel_totals(measurement)) {
            row.parts.push_back(kernel.milliseconds);
            kernels << kernel_text(kernel);
        }
        if (row.parts.empty()) row.parts = {measurement.time.median};
        if (measurement.processor == Processor::cpu) kernels = QStringList{tr("CPU wall time")};
        if (step->cached) row.color.setAlpha(90);
        const QString variant = QString::fromStdString(measurement.step.variant);
        row.cells = QStringList{time_text(measurement.time.median, locale())};
        row.note =
            (step->cached ? tr("%1 (not rerun): %2") : QStringLiteral("%1: %2")).arg(variant, kernels.join(", "));
        row.tooltip = QString::fromStdString(format_step(measurement.step)) + '\n' + launches_tooltip(measurement);
        chart.rows.push_back(std::move(row));
    }
    current_plot_->set_chart(std::move(chart));
    if (current_.empty()) {
        return current_plot_->set_heading(tr("This frame"), tr("No step is on. Move a slider to see what it costs."));
    }
    double total = 0;
    const Measurement* on_gpu = nullptr;
    for (const TimedStep& step : current_) {
        if (!step.cached) total += step.measurement.time.median;
        if (step.measurement.processor == Processor::cuda) on_gpu = &step.measurement;
    }
    QString detail = on_gpu == nullptr ? tr("Wall time on the CPU")
                                       : tr("Kernel time by CUDA events on %1").arg(on_gpu->device.c_str());
    if (steps.size() < current_.size()) detail += tr("; %1 of %2 steps").arg(steps.size()).arg(current_.size());
    current_plot_->set_heading(
        total > 0 ? tr("This frame: %1").arg(time_text(total, locale())) : tr("This frame: no step was rerun"), detail);
}

void TimingPanel::show_history(const std::vector<const TimedStep*>& steps) {
    const size_t count = std::min(history_.size(), plotted_frames);
    CurveChart chart{.x_label = {}, .x_span = 20};
    for (const TimedStep* step : steps) {
        Curve curve{step_label(step->index, step->measurement), series_color(step->index + 1)};
        for (size_t age = count; age > 0; --age) {
            const TimedFrame& frame = history_[history_.size() - age];
            const auto run = std::find_if(frame.begin(), frame.end(), [&](const TimedStep& other) {
                return other.index == step->index && other.measurement.step.filter == step->measurement.step.filter;
            });
            curve.points << QPointF(static_cast<double>(frames_seen_ - age + 1),
                                    run == frame.end() ? qQNaN() : run->measurement.time.median);
        }
        chart.curves.push_back(std::move(curve));
    }
    history_plot_->set_chart(std::move(chart));
    history_plot_->set_heading(tr("Recent frames"), tr("The time of each step that ran, by frame number"));
}

}  // namespace warpshop
