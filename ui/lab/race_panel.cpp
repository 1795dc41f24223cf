#include "ui/lab/race_panel.h"

#include <QAction>

#include "app/timing/wording.h"
#include "ui/lab/lab_charts.h"

namespace warpshop {

RacePanel::RacePanel(Document& document, LabRunner& runner, QWidget* parent)
    : RunPanel(document, runner, new BarPlot, tr("Race %1"), parent), plot_(static_cast<BarPlot*>(plot())) {
    setObjectName("race");
    setWindowTitle(tr("Race"));
    plot_->setAccessibleName(tr("Times of the variants"));
    start_action()->setText(tr("&Race Variants"));
    start_action()->setToolTip(tr("Check and time every variant of the selected step"));
    start_action()->setShortcut(tr("Ctrl+R"));
    show_result();
    update_controls();
}

LabRunner::Task RacePanel::make_task(const Step& step) {
    return [this, step](const Engine& engine, const ImageView& input, const RaceControl& control) {
        const RaceOptions options = lab_options(engine, {CacheState::cold, CacheState::hot});
        return [this, step, race = run_race(engine.backend(), input, step, options, control)] {
            race_ = race;
            Step shown = step;
            shown.variant = "auto";
            raced_step_ = QString::fromStdString(format_step(shown));
            show_result();
        };
    };
}

std::vector<const Race*> RacePanel::races() const { return race_ ? std::vector{&*race_} : std::vector<const Race*>(); }

void RacePanel::show_result() {
    if (!race_) {
        plot_->set_chart({});
        plot_->set_heading(
            tr("Which variant is fastest on this picture?"),
            tr("Select a step and press Race. Each variant's result is checked, then they are timed in turns."));
        return;
    }
    QString verdict = verdict_text(*race_, cache(), locale());
    if (verdict.isEmpty()) verdict = tr("fewer than two variants could be compared");
    if (race_->has_wrong_result()) verdict += tr("; a variant gave a wrong result");
    QStringList details = {subject_text(), cache() == CacheState::cold ? tr("cold cache") : tr("hot cache"),
                           tr("whiskers: minimum to p95"), transfer_text(*race_, locale())};
    details.removeAll(QString());
    plot_->set_chart(race_chart(*race_, cache()));
    plot_->set_heading(raced_step_ + " — " + verdict, details.join("  ·  "),
                       race_->has_wrong_result() ? Plot::Tone::problem : Plot::Tone::normal);
}

}  // namespace warpshop
