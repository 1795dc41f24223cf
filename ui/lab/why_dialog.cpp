#include "ui/lab/why_dialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

#include "app/kernels/nvidia_tools.h"
#include "app/timing/wording.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

Role role_of(const Measurement& entrant) { return find_variant(*entrant.step.filter, entrant.step.variant).role; }

/// The selected step's variant, or else the user's own, against its last version or the first textbook kernel.
/// Failing those, the fastest stand in.
std::array<int, 2> first_pair(const std::vector<Measurement>& entrants, const Step* selected) {
    const auto place_of = [&](const std::function<bool(const Measurement&)>& is_wanted, int otherwise) {
        const auto found = std::ranges::find_if(entrants, is_wanted);
        return found == entrants.end() ? otherwise : static_cast<int>(found - entrants.begin());
    };
    const auto named = [&](const std::string& id, int otherwise) {
        return place_of([&](const Measurement& entrant) { return entrant.step.variant == id; }, otherwise);
    };
    const Filter& filter = *entrants.front().step.filter;
    int own = place_of([](const Measurement& entrant) { return role_of(entrant) == Role::user; }, 0);
    if (selected != nullptr && selected->filter->id == filter.id) own = named(selected->variant, own);
    int rival = own == 0 && entrants.size() > 1 ? 1 : 0;
    if (role_of(entrants[own]) != Role::user) return {own, rival};
    const auto textbook = std::ranges::find(filter.variants, Role::textbook, &Variant::role);
    if (textbook != filter.variants.end()) rival = named(textbook->id, rival);
    for (const Variant& variant : filter.variants) {
        if (variant.id.starts_with(entrants[own].step.variant + '@')) rival = named(variant.id, rival);
    }
    return {own, rival};
}

}  // namespace

WhyDialog::WhyDialog(const Race& race, CacheState cache, const Step* selected, QWidget* parent)
    : QDialog(parent),
      sides_{described(new QComboBox, tr("One variant"), tr("A variant of the race")),
             described(new QComboBox, tr("The other variant"), tr("The variant to hold it against"))},
      text_(new QPlainTextEdit),
      profile_(described(new QPushButton(tr("&Profile")), tr("Profile"),
                         tr("Add the counters of NVIDIA's Nsight Compute"))) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Why is it faster?"));
    for (const Measurement* entrant : ranking(race, cache)) entrants_.push_back(*entrant);
    counters_.resize(entrants_.size());
    text_->setReadOnly(true);
    text_->setAccessibleName(tr("Explanation"));
    for (size_t side = 0; side < sides_.size(); ++side) {
        for (const Measurement& entrant : entrants_) sides_.at(side)->addItem(entrant_name(entrant));
        sides_.at(side)->setCurrentIndex(first_pair(entrants_, selected).at(side));
        connect(sides_.at(side), &QComboBox::currentIndexChanged, this, &WhyDialog::show_explanation);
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
    resize(820, 460);

    connect(profile_, &QPushButton::clicked, this, &WhyDialog::profile);
    connect(&profiler_, &JobQueue::activity_changed, this, &WhyDialog::show_explanation);
    connect(&profiler_, &JobQueue::failed, this,
            [this](const QString& headline, const QString& cause) { profiler_problem_ = headline.arg(cause); });
    show_explanation();
}

std::vector<int> WhyDialog::chosen() const {
    const int one = sides_[0]->currentIndex();
    const int other = sides_[1]->currentIndex();
    return one == other ? std::vector{one} : std::vector{one, other};
}

void WhyDialog::show_explanation() {
    const std::vector<int> places = chosen();
    QStringList paragraphs;
    if (places.size() > 1) paragraphs << compare_speeds(entrants_[places[0]], entrants_[places[1]], locale());
    bool can_profile = false;
    for (const int place : places) {
        paragraphs << explain(entrants_[place], counters_[place], locale());
        can_profile = can_profile || (entrants_[place].processor == Processor::cuda && !counters_[place]);
    }
    if (profiler_.is_busy()) {
        paragraphs << tr("Profiling…");
    } else if (can_profile && !profiler_problem_.isEmpty()) {
        paragraphs << profiler_problem_;
    }
    text_->setPlainText(paragraphs.join("\n\n"));
    profile_->setEnabled(can_profile && !profiler_.is_busy());
}

void WhyDialog::profile() {
    for (const int place : chosen()) {
        const Measurement& entrant = entrants_[place];
        if (entrant.processor != Processor::cuda || counters_[place]) continue;
        const auto work = [this, place, probe = Probe{entrant.step, entrant.input}](const std::stop_token& stop) {
            return [this, place, found = read_counters(probe, stop)] { counters_[place] = found; };
        };
        profiler_.run({tr("Profiling…"), tr("No counters were read: %1."), false, work});
    }
}

}  // namespace warpshop
