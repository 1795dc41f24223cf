#include "ui/lab/why_dialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

#include "app/kernels/nvidia_tools.h"
#include "gpu/bench/verdict.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

Role role_of(const Measurement& entrant) { return find_variant(*entrant.step.filter, entrant.step.variant).role; }

/// The user's own against the first textbook kernel, which it is likely to have started from; or else the first two.
std::array<int, 2> first_pair(const std::vector<Measurement>& entrants) {
    const auto own = std::ranges::find(entrants, Role::user, role_of);
    if (own == entrants.end()) return {0, 1};
    const std::vector<Variant>& variants = own->step.filter->variants;
    const auto textbook = std::ranges::find(variants, Role::textbook, &Variant::role);
    const auto rival = std::ranges::find_if(entrants, [&](const Measurement& entrant) {
        return textbook != variants.end() && entrant.step.variant == textbook->id;
    });
    const auto place = static_cast<int>(own - entrants.begin());
    return {place, rival != entrants.end() ? static_cast<int>(rival - entrants.begin()) : place == 0 ? 1 : 0};
}

}  // namespace

WhyDialog::WhyDialog(const Race& race, CacheState cache, QWidget* parent)
    : QDialog(parent),
      sides_{described(new QComboBox, tr("One variant"), tr("A variant of the race")),
             described(new QComboBox, tr("The other variant"), tr("The variant to hold it against"))},
      text_(new QPlainTextEdit),
      profile_(described(new QPushButton(tr("&Profile")), tr("Profile"),
                         tr("Add the counters of NVIDIA's Nsight Compute"))) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Why is it faster?"));
    for (const Measurement* entrant : ranking(race, cache)) entrants_.push_back(*entrant);
    text_->setReadOnly(true);
    text_->setAccessibleName(tr("Explanation"));
    for (size_t side = 0; side < sides_.size(); ++side) {
        for (const Measurement& entrant : entrants_)
            sides_.at(side)->addItem(QString::fromStdString(entrant.step.variant));
        sides_.at(side)->setCurrentIndex(first_pair(entrants_).at(side));
        connect(sides_.at(side), &QComboBox::currentIndexChanged, this, &WhyDialog::explain);
    }

    auto* row = new QHBoxLayout;
    row->addWidget(sides_[0]);
    row->addWidget(plain_label(tr("against")));
    row->addWidget(sides_[1]);
    row->addStretch();
    row->addWidget(profile_);
    auto* column = new QVBoxLayout(this);
    column->addLayout(row);
    column->addWidget(text_);
    resize(620, 380);

    connect(profile_, &QPushButton::clicked, this, &WhyDialog::profile);
    connect(&profiler_, &JobQueue::activity_changed, this, &WhyDialog::explain);
    connect(&profiler_, &JobQueue::failed, this,
            [this](const QString& headline, const QString& cause) { profiler_problem_ = headline.arg(cause); });
    explain();
}

const Measurement& WhyDialog::chosen(size_t side) const { return entrants_.at(sides_.at(side)->currentIndex()); }

void WhyDialog::explain() {
    const Measurement& one = chosen(0);
    const Measurement& other = chosen(1);
    QStringList paragraphs = explain_times(one, other, locale());
    const bool is_profiled = counters_.contains(one.step.variant) && counters_.contains(other.step.variant);
    const bool are_kernels = one.processor == Processor::cuda && other.processor == Processor::cuda;
    if (is_profiled) {
        paragraphs +=
            explain_counters(one, counters_[one.step.variant], other, counters_[other.step.variant], locale());
    } else if (profiler_.is_busy()) {
        paragraphs << tr("Profiling…");
    } else if (are_kernels) {
        paragraphs << (profiler_problem_.isEmpty() ? tr("Times do not show where they are spent. Profile counts "
                                                        "instructions, loads and bank conflicts.")
                                                   : profiler_problem_);
    }
    text_->setPlainText(paragraphs.join("\n\n"));
    profile_->setEnabled(are_kernels && !is_profiled && !profiler_.is_busy());
}

void WhyDialog::profile() {
    const auto work = [this, pair = std::array{chosen(0), chosen(1)}](const std::stop_token& stop) {
        std::map<std::string, Counters> found;
        for (const Measurement& entrant : pair)
            found[entrant.step.variant] = read_counters({entrant.step, entrant.input}, stop);
        return [this, found] { counters_.insert(found.begin(), found.end()); };
    };
    profiler_.run({tr("Profiling…"), tr("No counters were read: %1."), false, work});
}

}  // namespace warpshop
