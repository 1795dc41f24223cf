#pragma once

#include <QList>
#include <QObject>

class QAction;
class QWidget;

namespace warpshop {

class Canvas;
class CompareBar;
class Document;
class LabRunner;
class RacePanel;
class RenderWorker;
class SweepPanel;
class TimingPanel;

/// The lab's widgets and actions, wired to a document. The window owns them, and only has to place them.
class KernelLab : public QObject {
    Q_OBJECT

public:
    KernelLab(Document& document, RenderWorker& worker, Canvas& canvas, QWidget* window);

    /// Each panel's title is its windowTitle().
    QWidget* timing_panel() const;
    QWidget* race_panel() const;
    QWidget* sweep_panel() const;
    /// Belongs above the canvas, and hides itself while nothing is compared.
    QWidget* compare_bar() const;

    /// Writes the recent frames, the last race and the last sweep as one CSV.
    QAction* export_action() const { return export_action_; }
    QAction* race_action() const;
    QAction* tune_action() const;
    QAction* sweep_action() const;
    QList<QAction*> compare_actions() const;
    LabRunner& runner() const { return *runner_; }
    /// Between the result and what the selected step's usual variant makes of it.
    void show_difference() const;
    /// Comparing is then only of before and after, with no word of kernels.
    void set_plain(bool is_plain) const;

signals:
    /// A run has started, and its panel should be seen.
    void panel_wanted(QWidget* panel);

private:
    void export_timings(const Document& document, QWidget* window) const;

    LabRunner* runner_;
    TimingPanel* timing_panel_;
    RacePanel* race_panel_ = nullptr;
    SweepPanel* sweep_panel_ = nullptr;
    CompareBar* compare_bar_;
    QAction* export_action_;
};

}  // namespace warpshop
