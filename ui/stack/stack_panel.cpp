#include "ui/stack/stack_panel.h"

#include <QApplication>
#include <QLabel>
#include <QTimer>
#include <QVBoxLayout>

#include "app/document/document.h"
#include "app/render/render_worker.h"
#include "ui/stack/step_card.h"
#include "ui/stack/value_editor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

/// A longer stack arrives folded, which also keeps a thousand steps quick.
constexpr int most_unfolded = 5;

bool shows(const StepCard* card, const Step& step) {
    return card->step().identity.number == step.identity.number && card->step().filter == step.filter;
}

}  // namespace

StackPanel::StackPanel(Document& document, const RenderWorker& worker) : document_(document), worker_(worker) {
    auto* content = new QWidget;
    column_ = new QVBoxLayout(content);
    column_->setContentsMargins(6, 2, 6, 4);
    column_->setSpacing(4);
    empty_hint_ = plain_label(tr("No steps. Add a filter to begin."), "muted");
    column_->addWidget(empty_hint_, 0, Qt::AlignHCenter);
    precision_hint_ =
        plain_label(tr("Each step rounds to the file's depth. The Image menu has full precision."), "muted");
    precision_hint_->setWordWrap(true);
    column_->addWidget(precision_hint_);
    column_->addStretch();
    gap_mark_ = new QWidget(content);
    gap_mark_->setStyleSheet("background: " + theme::accent.name());
    gap_mark_->hide();

    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(fontMetrics().averageCharWidth() * 40);
    setAccessibleName(tr("Steps"));

    connect(&document, &Document::steps_changed, this, &StackPanel::show_steps);
    connect(&document, &Document::selection_changed, this, &StackPanel::show_selection);
    connect(&worker, &RenderWorker::status_changed, this, &StackPanel::show_steps);
}

QSize StackPanel::sizeHint() const { return {fontMetrics().averageCharWidth() * 56, 500}; }

void StackPanel::set_showing_variants(bool showing) {
    shows_variants_ = showing;
    for (StepCard* card : cards_) card->set_showing_variants(showing);
}

void StackPanel::show_steps() {
    const std::vector<Step>& steps = document_.steps();
    const auto same_filter = [](const Step& step, const StepCard* card) { return step.filter == card->step().filter; };
    const auto has_moved = [&](const StepCard* card) {
        return std::ranges::any_of(
            steps, [&](const Step& step) { return shows(card, step) && &step != &steps[card->index()]; });
    };
    if (!std::equal(steps.begin(), steps.end(), cards_.begin(), cards_.end(), same_filter) ||
        std::ranges::any_of(cards_, has_moved))
        arrange_cards();

    precision_hint_->setVisible(!steps.empty() && document_.stack().precision == Precision::file);
    const std::vector<std::optional<ImageInfo>> inputs = document_.input_infos();
    for (int index = 0; index < document_.step_count(); ++index) {
        cards_[index]->show_step(index, inputs[index], worker_.status());
    }
}

void StackPanel::show_selection() {
    for (StepCard* card : cards_) card->set_selected(card->index() == document_.selected());
    StepCard* card = document_.selected() < 0 ? nullptr : cards_[document_.selected()];
    if (std::exchange(selected_card_, card) == card || card == nullptr) return;
    card->set_unfolded(true);
    // Keys must not go on acting on the step that was selected before.
    if (const QWidget* focused = window()->focusWidget();
        widget()->isAncestorOf(focused) && !card->isAncestorOf(focused))
        card->focus_first_control();
    // Later, when the card has its place; and never from under the pointer.
    QTimer::singleShot(0, card, [this, card] {
        if (QApplication::mouseButtons() == Qt::NoButton) reveal(card);
    });
}

void StackPanel::reveal(StepCard* card) {
    if (card != selected_card_) return;
    // A new height climbs from the card to the scroll bar by one event a level.
    for (QWidget* level : std::initializer_list<QWidget*>{card, widget(), viewport(), this}) {
        QApplication::sendPostedEvents(level, QEvent::LayoutRequest);
    }
    ensureWidgetVisible(card, 0, 0);
}

/// A step that only moved keeps its card, and with it the focus and its fold.
void StackPanel::arrange_cards() {
    std::vector<StepCard*> spare = std::exchange(cards_, {});
    for (StepCard* card : spare) column_->removeWidget(card);
    // Otherwise each card that appears lays out all the others.
    column_->setEnabled(false);
    for (int index = 0; index < document_.step_count(); ++index) {
        const auto kept = std::find_if(spare.begin(), spare.end(),
                                       [&](const StepCard* card) { return shows(card, document_.steps()[index]); });
        cards_.push_back(kept == spare.end() ? make_card(index) : *kept);
        if (kept != spare.end()) spare.erase(kept);
        column_->insertWidget(index, cards_.back());
        cards_.back()->show();
    }
    for (StepCard* card : spare) {
        // Losing the focus would commit a half-typed number to whichever step now has the card's place.
        for (QObject* control : card->findChildren<ValueEditor*>()) control->blockSignals(true);
        for (QObject* control : card->findChildren<QObject*>()) control->disconnect(card);
        card->hide();
        card->deleteLater();
    }
    selected_card_ = nullptr;
    empty_hint_->setVisible(cards_.empty());
    column_->setEnabled(true);
    column_->invalidate();
    order_tab_stops();
}

StepCard* StackPanel::make_card(int index) {
    auto* card = new StepCard(document_, document_.steps()[index]);
    card->set_showing_variants(shows_variants_);
    card->set_unfolded(document_.step_count() <= most_unfolded);
    connect(card, &StepCard::refused, this, &StackPanel::refused);
    connect(card, &StepCard::code_wanted, this, &StackPanel::code_wanted);
    connect(card, &StepCard::new_variant_wanted, this, &StackPanel::new_variant_wanted);
    connect(card, &StepCard::controls_made, this, &StackPanel::order_tab_stops);
    connect(card, &StepCard::dragged, this, &StackPanel::mark_gap);
    connect(card, &StepCard::dropped, this, [this, card](int y) {
        gap_mark_->hide();
        const int gap = gap_at(y);
        document_.move_step(card->index(), gap > card->index() ? gap - 1 : gap);
    });
    return card;
}

void StackPanel::order_tab_stops() {
    QWidget* previous = nullptr;
    for (const StepCard* card : cards_) {
        for (QWidget* control : card->findChildren<QWidget*>()) {
            if ((control->focusPolicy() & Qt::TabFocus) == 0 || control->accessibleName().isEmpty()) continue;
            if (previous != nullptr) setTabOrder(previous, control);
            previous = control;
        }
    }
}

int StackPanel::gap_at(int y) const {
    const auto is_above = [y](const StepCard* card) { return card->geometry().center().y() < y; };
    return static_cast<int>(std::count_if(cards_.begin(), cards_.end(), is_above));
}

void StackPanel::mark_gap(int y) {
    const int gap = gap_at(y);
    const QRect beside = cards_[std::max(gap - 1, 0)]->geometry();
    gap_mark_->setGeometry(beside.left(), gap == 0 ? 0 : beside.bottom() + 2, beside.width(), 2);
    gap_mark_->show();
    ensureVisible(0, y, 0, 20);
}

}  // namespace warpshop
