#include "ui/lab/race_panel.h"

#include <QAction>
#include <QHBoxLayout>
#include <QPushButton>

#include "app/timing/wording.h"
#include "gpu/bench/verdict.h"
#include "ui/lab/lab_charts.h"
#include "ui/lab/record_charts.h"
#include "ui/lab/why_dialog.h"
#include "ui/widgets/controls.h"

namespace warpshop {

RacePanel::RacePanel(Document& document, LabRunner& runner, QWidget* parent)
    : RunPanel(document, runner, new BarPlot, tr("Race %1"), parent),
      plot_(static_cast<BarPlot*>(plot())),
      why_(described(new QPushButton(tr("Why…")), tr("Why is it faster?"),
                     tr("How two of the variants differ, by what was measured"))) {
    setObjectName("race");
    setWindowTitle(tr("Race"));
    plot_->setAccessibleName(tr("Times of the variants"));
    start_action()->setText(tr("&Race Variants"));
    start_action()->setToolTip(tr("Check and time every variant of the selected step"));
    start_action()->setShortcut(tr("Ctrl+R"));
    view_row().addWidget(why_);
    connect(why_, &QPushButton::clicked, this, [this] {
        if (race_) (new WhyDialog(*race_, cache(), window()))->show();
    });
    show_result();
    update_controls();
}

LabRunner::Task RacePanel::make_task(const Step& step) {
    return [this, step](const Engine& engine, const ImageView& input, const RaceControl& control) {
        const RaceOptions options = lab_options(engine, {CacheState::cold, CacheState::hot});
        return [this, step, race = run_race(engine.backend(), input, step, options, control)] {
            race_ = race;
            raced_step_ = bare(step);
            raced_step_->variant = "auto";
            show_result();
        };
    };
}

std::vector<const Race*> RacePanel::races() const { return race_ ? std::vector{&*race_} : std::vector<const Race*>(); }

void RacePanel::show_result() {
    why_->setEnabled(race_ && ranking(*race_, cache()).size() > 1);
    if (!race_ || !raced_step_) {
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
    BarChart chart = race_chart(*race_, cache());
    const size_t own_rows = chart.rows.size();
    add_records(chart, records(), *raced_step_, cache());
    if (!records().empty() && chart.rows.size() == own_rows)
        details.prepend(tr("the import has no times of this step"));
    plot_->set_chart(std::move(chart));
    plot_->set_heading(QString::fromStdString(format_step(*raced_step_)) + " — " + verdict, details.join("  ·  "),
                       race_->has_wrong_result() || was_throttled(*race_) ? Plot::Tone::problem : Plot::Tone::normal);
}

}  // namespace warpshop
