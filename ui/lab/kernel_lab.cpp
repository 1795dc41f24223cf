#include "ui/lab/kernel_lab.h"

#include <QAction>

#include "app/document/document.h"
#include "app/files/picture.h"
#include "ui/canvas/canvas.h"
#include "ui/lab/compare_bar.h"
#include "ui/lab/export_dialog.h"
#include "ui/lab/race_panel.h"
#include "ui/lab/sweep_panel.h"
#include "ui/lab/timing_panel.h"

namespace warpshop {

KernelLab::KernelLab(Document& document, RenderWorker& worker, Canvas& canvas, QWidget* window)
    : QObject(window),
      runner_(new LabRunner(document, worker, this)),
      timing_panel_(new TimingPanel(window)),
      compare_bar_(new CompareBar(document, worker, canvas, window)),
      export_action_(new QAction(tr("&Export Timings…"), this)) {
    race_panel_ = new RacePanel(document, *runner_, window);
    sweep_panel_ = new SweepPanel(document, worker, *runner_, window);
    for (RunPanel* panel : std::initializer_list<RunPanel*>{race_panel_, sweep_panel_}) {
        connect(panel->start_action(), &QAction::triggered, this, [this, panel] { emit panel_wanted(panel); });
    }
    connect(tune_action(), &QAction::triggered, this, [this] { emit panel_wanted(race_panel_); });

    export_action_->setShortcut(tr("Ctrl+E"));
    export_action_->setToolTip(tr("Save the times of recent frames, the last race and the last sweep as CSV"));
    export_action_->setEnabled(document.is_open());
    connect(export_action_, &QAction::triggered, this, [this, &document, window] { export_timings(document, window); });
    connect(&document, &Document::source_changed, this, [this, &document] {
        timing_panel_->clear();
        export_action_->setEnabled(document.is_open());
    });
    connect(&canvas, &Canvas::frame_shown, this, [this, &document](const FramePointer& frame) {
        // The last frame of one picture may arrive after the next was opened.
        if (document.is_open() && frame->request.scene.source.get() == &document.source().picture->image) {
            timing_panel_->add_frame(*frame);
        }
    });
}

QWidget* KernelLab::timing_panel() const { return timing_panel_; }
QWidget* KernelLab::race_panel() const { return race_panel_; }
QWidget* KernelLab::sweep_panel() const { return sweep_panel_; }
QWidget* KernelLab::compare_bar() const { return compare_bar_; }
QAction* KernelLab::race_action() const { return race_panel_->start_action(); }
QAction* KernelLab::tune_action() const { return race_panel_->tune_action(); }
QAction* KernelLab::sweep_action() const { return sweep_panel_->start_action(); }
QList<QAction*> KernelLab::compare_actions() const { return compare_bar_->mode_actions(); }
void KernelLab::set_plain(bool is_plain) const { compare_bar_->set_plain(is_plain); }
void KernelLab::show_difference() const { compare_bar_->show_difference_from_usual(); }

void KernelLab::export_timings(const Document& document, QWidget* window) const {
    std::vector<TimingRow> rows = timing_panel_->rows(document.source().name);
    for (const std::vector<TimingRow>& more : {race_panel_->rows(), sweep_panel_->rows()}) {
        rows.insert(rows.end(), more.begin(), more.end());
    }
    ask_and_export(window, export_name(document, "timings"), rows, nullptr);
}

}  // namespace warpshop
