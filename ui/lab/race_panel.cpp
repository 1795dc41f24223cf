#include "ui/lab/race_panel.h"

#include <QAction>
#include <QHBoxLayout>
#include <QPushButton>

#include "app/document/document.h"
#include "app/kernels/user_catalogue.h"
#include "app/timing/wording.h"
#include "gpu/bench/sweep.h"
#include "ui/lab/lab_charts.h"
#include "ui/lab/record_charts.h"
#include "ui/lab/why_dialog.h"
#include "ui/widgets/controls.h"

namespace warpshop {

RacePanel::RacePanel(Document& document, LabRunner& runner, QWidget* parent)
    : RunPanel(document, runner, new BarPlot, tr("Race %1"), parent),
      plot_(static_cast<BarPlot*>(plot())),
      why_(described(new QPushButton(tr("Why…")), tr("Why is it faster?"),
                     tr("What limits two of the variants, and what to try"))),
      tune_(new QPushButton(tr("Tune"))),
      tune_action_(new QAction(tr("&Tune Constants"), this)) {
    setObjectName("race");
    setWindowTitle(tr("Race"));
    plot_->setAccessibleName(tr("Times of the variants"));
    start_action()->setText(tr("&Race Variants"));
    start_action()->setToolTip(tr("Check and time every variant of the selected step"));
    start_action()->setShortcut(tr("Ctrl+R"));
    view_row().addWidget(why_);
    connect(why_, &QPushButton::clicked, this, [this] {
        if (race_) (new WhyDialog(*race_, cache(), this->document().selected_step(), window()))->show();
    });
    tune_action_->setToolTip(tr("Race every combination of the constants of the step's own variant"));
    describe(tune_, tr("Tune"), tune_action_->toolTip());
    controls().addWidget(tune_, 0, 0);
    connect(tune_, &QPushButton::clicked, tune_action_, &QAction::trigger);
    connect(tune_action_, &QAction::triggered, this,
            [this] { start(race_task(*this->document().selected_step(), true)); });
    show_result();
    update_controls();
}

void RacePanel::update_controls() {
    RunPanel::update_controls();
    const Step* step = document().selected_step();
    const bool has_constants =
        step != nullptr && step->variant != "auto" && !find_variant(*step->filter, step->variant).constants.empty();
    tune_action_->setEnabled(has_constants && start_action()->isEnabled());
    tune_->setEnabled(tune_action_->isEnabled());
    tune_->setVisible(has_constants);
}

LabRunner::Task RacePanel::make_task(const Step& step) { return race_task(with_earlier_versions(step), false); }

LabRunner::Task RacePanel::race_task(const Step& step, bool tunes) {
    return [this, step, tunes](const Engine& engine, const ImageView& input, const RaceControl& control) {
        RaceOptions options = lab_options(engine, {CacheState::cold, CacheState::hot});
        if (tunes) options = tuning_options(step, options);
        return [this, step, tunes, race = run_race(engine.backend(), input, step, options, control)] {
            race_ = race;
            raced_step_ = with_variant(bare(step), "auto");
            raced_step_->threads = step.threads;
            raced_step_->blocks = step.blocks;
            tuned_variant_ = tunes ? step.variant : std::string();
            show_result();
        };
    };
}

std::vector<const Race*> RacePanel::races() const { return race_ ? std::vector{&*race_} : std::vector<const Race*>(); }

void RacePanel::show_result() {
    why_->setEnabled(race_ && !ranking(*race_, cache()).empty());
    const Verdict best = judge_setups(races(), cache(), tuned_variant_);
    offer_setup(best);
    if (!race_ || !raced_step_) {
        plot_->set_chart({});
        plot_->make_room_for_rows();
        plot_->set_heading(
            tr("Which variant is fastest on this picture?"),
            tr("Select a step and press Race. Each variant's result is checked, then they are timed in turns."));
        return;
    }
    QString verdict =
        tuned_variant_.empty() ? verdict_text(*race_, cache(), locale()) : best_setup_text(best, locale());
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
    plot_->make_room_for_rows();
    plot_->set_heading(QString::fromStdString(format_step(*raced_step_)) + " — " + verdict, details.join("  ·  "),
                       race_->has_wrong_result() || was_throttled(*race_) ? Plot::Tone::problem : Plot::Tone::normal);
}

}  // namespace warpshop
