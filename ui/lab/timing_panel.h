#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <deque>

#include "app/render/frame.h"
#include "app/timing/timing_csv.h"
#include "ui/lab/bar_plot.h"
#include "ui/lab/curve_plot.h"

namespace warpshop {

/// The time of each pass and kernel in the frame on the screen, and of the frames before it.
class TimingPanel : public QWidget {
    Q_OBJECT

public:
    explicit TimingPanel(QWidget* parent = nullptr);

    void add_frame(const Frame& frame);
    void clear();
    /// One for each pass that ran, in the frames that are remembered.
    std::vector<TimingRow> rows(const QString& image) const;
    QSize sizeHint() const override { return {900, 170}; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct TimedPass {
        /// Its place in the plan, and that of its first step in the stack.
        size_t place;
        size_t index;
        QString label;
        bool cached;
        TimingRow row;
    };
    using TimedFrame = std::vector<TimedPass>;

    void refresh();
    void show_current(const std::vector<const TimedPass*>& passes);
    void show_history(const std::vector<const TimedPass*>& passes);

    BarPlot* current_plot_;
    CurvePlot* history_plot_;
    Stack current_stack_;
    TimedFrame current_;
    /// Only the passes that ran.
    std::deque<TimedFrame> history_;
    size_t frames_seen_ = 0;
    QTimer refresher_;
    QElapsedTimer last_refresh_;
};

}  // namespace warpshop
