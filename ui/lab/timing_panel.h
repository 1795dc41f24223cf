#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <deque>

#include "app/render/frame.h"
#include "app/timing/timing_csv.h"
#include "ui/lab/bar_plot.h"
#include "ui/lab/curve_plot.h"

namespace warpshop {

/// The time of each step and kernel in the frame on the screen, and of the frames before it.
class TimingPanel : public QWidget {
    Q_OBJECT

public:
    explicit TimingPanel(QWidget* parent = nullptr);

    void add_frame(const Frame& frame);
    void clear();
    /// One for each step that ran, in the frames that are remembered.
    std::vector<TimingRow> rows(const QString& image) const;
    QSize sizeHint() const override { return {900, 170}; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct TimedStep {
        size_t index;
        bool cached;
        Measurement measurement;
    };
    using TimedFrame = std::vector<TimedStep>;

    void refresh();
    void show_current(const std::vector<const TimedStep*>& steps);
    void show_history(const std::vector<const TimedStep*>& steps);

    BarPlot* current_plot_;
    CurvePlot* history_plot_;
    std::vector<Step> current_steps_;
    TimedFrame current_;
    /// Only the steps that ran.
    std::deque<TimedFrame> history_;
    size_t frames_seen_ = 0;
    QTimer refresher_;
    QElapsedTimer last_refresh_;
};

}  // namespace warpshop
