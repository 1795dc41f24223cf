#pragma once

#include "ui/lab/bar_plot.h"
#include "ui/lab/run_panel.h"

namespace warpshop {

/// Races every variant of the selected step, and shows them as sorted bars.
class RacePanel : public RunPanel {
    Q_OBJECT

public:
    RacePanel(Document& document, LabRunner& runner, QWidget* parent);

private:
    LabRunner::Task make_task(const Step& step) override;
    std::vector<const Race*> races() const override;
    void forget_result() override { race_.reset(); }
    void show_result() final;

    BarPlot* plot_;
    std::optional<Race> race_;
    std::optional<Step> raced_step_;
    QPushButton* why_;
};

}  // namespace warpshop
