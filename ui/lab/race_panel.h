#pragma once

#include "ui/lab/bar_plot.h"
#include "ui/lab/run_panel.h"

namespace warpshop {

/// Races every variant of the selected step, or every combination of its variant's constants, as sorted bars.
class RacePanel : public RunPanel {
    Q_OBJECT

public:
    RacePanel(Document& document, LabRunner& runner, QWidget* parent);

    QAction* tune_action() const { return tune_action_; }

private:
    LabRunner::Task make_task(const Step& step) override;
    LabRunner::Task race_task(const Step& step, bool tunes);
    std::vector<const Race*> races() const override;
    void forget_result() override { race_.reset(); }
    void show_result() final;
    void update_controls() final;

    BarPlot* plot_;
    std::optional<Race> race_;
    std::optional<Step> raced_step_;
    /// Whose constants were raced, if any were.
    std::string tuned_variant_;
    QPushButton* why_;
    QPushButton* tune_;
    QAction* tune_action_;
};

}  // namespace warpshop
