#pragma once

#include "gpu/bench/sweep.h"
#include "ui/lab/curve_plot.h"
#include "ui/lab/run_panel.h"

class QDoubleSpinBox;

namespace warpshop {

/// Plots each variant's time against one parameter. Its marker and that parameter's slider move each other.
class SweepPanel : public RunPanel {
    Q_OBJECT

public:
    SweepPanel(Document& document, RenderWorker& worker, LabRunner& runner, QWidget* parent);

private:
    struct Result {
        Step step;
        CacheState cache;
        Sweep sweep;
    };

    bool can_start() const final;
    LabRunner::Task make_task(const Step& step) override;
    std::vector<const Race*> races() const override;
    void forget_result() override { result_.reset(); }
    void show_result() final;

    void add_range_controls();
    void list_parameters();
    void propose_range();
    /// The step whose slider the marker stands for, or -1.
    int swept_step() const;
    void place_marker();
    void move_slider(double x);
    void set_threads(int index, const SweepPoint& point);

    RenderWorker* worker_;
    CurvePlot* plot_;
    QComboBox* parameter_;
    QDoubleSpinBox* first_;
    QDoubleSpinBox* last_;
    /// The filter whose parameters are listed.
    FilterPointer listed_;
    std::optional<Result> result_;
    /// Why its range has a value that was not run.
    QString omission_;
};

}  // namespace warpshop
