#pragma once

#include <QDialog>

#include "app/document/job_queue.h"
#include "app/timing/explanation.h"
#include "gpu/bench/race.h"

class QComboBox;
class QPlainTextEdit;
class QPushButton;

namespace warpshop {

/// What limits any two entrants of a race. It deletes itself.
class WhyDialog : public QDialog {
    Q_OBJECT

public:
    /// The race has an entrant in this cache state. It starts with the variant of the `selected` step, if any.
    WhyDialog(const Race& race, CacheState cache, const Step* selected, QWidget* parent);

private:
    /// One, where both sides name the same.
    std::vector<int> chosen() const;
    void show_explanation();
    void profile();

    std::vector<Measurement> entrants_;
    /// In the same order.
    std::vector<std::optional<Counters>> counters_;
    std::array<QComboBox*, 2> sides_;
    QPlainTextEdit* text_;
    QPushButton* profile_;
    QString profiler_problem_;
    JobQueue profiler_;
};

}  // namespace warpshop
