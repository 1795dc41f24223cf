#pragma once

#include <QWidget>

#include "app/document/job_queue.h"
#include "app/timing/records.h"
#include "app/timing/timing_csv.h"
#include "gpu/bench/verdict.h"
#include "ui/lab/lab_runner.h"

class QComboBox;
class QGridLayout;
class QHBoxLayout;
class QProgressBar;
class QPushButton;

namespace warpshop {

class Plot;

/// What the race and the sweep share: a column of controls beside a plot, progress, cancelling, export and import.
class RunPanel : public QWidget {
    Q_OBJECT

public:
    QAction* start_action() const { return start_action_; }
    /// The figures of the last run.
    std::vector<TimingRow> rows() const;
    QSize sizeHint() const override { return {900, 220}; }

protected:
    /// `verb` has a place for the filter's name. The first row of controls() is the subclass's to fill.
    RunPanel(Document& document, LabRunner& runner, Plot* plot, QString verb, QWidget* parent);

    virtual bool can_start() const { return true; }
    virtual LabRunner::Task make_task(const Step& step) = 0;
    virtual std::vector<const Race*> races() const = 0;
    virtual void forget_result() = 0;
    /// Fills the plot and its heading, also when there is no result.
    virtual void show_result() = 0;

    virtual void update_controls();
    void start(LabRunner::Task task);
    /// Shows a button that gives its step the winner's launch shape and constants; with no winner, hides it.
    void offer_setup(const Verdict& verdict);
    /// Picture, device and clocks of the last run.
    QString subject_text() const;
    CacheState cache() const;
    Document& document() const { return *document_; }
    QGridLayout& controls() const { return *controls_; }
    /// Beside the choice of scale.
    QHBoxLayout& view_row() const { return *view_row_; }
    Plot* plot() const { return plot_; }
    /// Of the CSV that was imported, if any.
    const std::vector<Record>& records() const { return records_; }

private:
    void use_offer();
    void add_controls();
    void follow_runner();
    void import_records();
    void set_records(std::vector<Record> imported);
    bool is_running() const { return runner_->owner() == this; }

    Document* document_;
    LabRunner* runner_;
    Plot* plot_;
    QString verb_;
    QAction* start_action_;
    QGridLayout* controls_;
    QHBoxLayout* view_row_;
    QPushButton* start_button_;
    QProgressBar* progress_;
    QComboBox* cache_;
    QPushButton* export_button_;
    QPushButton* import_button_;
    QPushButton* use_button_;
    std::optional<Step> offer_;
    std::vector<Record> records_;
    JobQueue reader_;
};

/// Beside kernels, `reference` is not worth the wait that it is where it is the only rival.
RaceOptions lab_options(const Engine& engine, std::vector<CacheState> caches);
/// The picture's name without its extension, then a dash and `what`.
QString export_name(const Document& document, const QString& what);

}  // namespace warpshop
