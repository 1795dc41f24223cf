#pragma once

#include <QDialog>

#include "app/document/job_queue.h"
#include "app/timing/explanation.h"
#include "gpu/bench/race.h"

class QComboBox;
class QPlainTextEdit;
class QPushButton;

namespace warpshop {

/// How any two entrants of a race differ. It deletes itself.
class WhyDialog : public QDialog {
    Q_OBJECT

public:
    /// The race has two entrants or more in this cache state.
    WhyDialog(const Race& race, CacheState cache, QWidget* parent);

private:
    const Measurement& chosen(size_t side) const;
    void explain();
    void profile();

    std::vector<Measurement> entrants_;
    /// By variant.
    std::map<std::string, Counters> counters_;
    std::array<QComboBox*, 2> sides_;
    QPlainTextEdit* text_;
    QPushButton* profile_;
    QString profiler_problem_;
    JobQueue profiler_;
};

}  // namespace warpshop
