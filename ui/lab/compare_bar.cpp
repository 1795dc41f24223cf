#include "ui/lab/compare_bar.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QStandardItemModel>
#include <QToolButton>

#include "app/document/document.h"
#include "ui/canvas/canvas.h"
#include "ui/lab/compare_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/elided_label.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

/// The entries of a side's list before the variants.
enum SideEntry { original_entry, result_entry };

CompareSide chosen_side(const QComboBox& choice) {
    return {choice.currentIndex() == original_entry, choice.currentData().toString().toStdString()};
}

/// Its text changes with every frame, and must not move its neighbours.
QLabel* make_live_label(const char* name, Qt::Alignment alignment) {
    auto* label = new ElidedLabel;
    label->setObjectName(name);
    label->setProperty("tone", {});
    label->setAlignment(alignment | Qt::AlignVCenter);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

}  // namespace

CompareBar::CompareBar(Document& document, RenderWorker& worker, Canvas& canvas, QWidget* parent)
    : QWidget(parent),
      document_(&document),
      worker_(&worker),
      canvas_(&canvas),
      sides_{Side{new QComboBox, make_live_label("left-side", Qt::AlignLeft)},
             Side{new QComboBox, make_live_label("right-side", Qt::AlignRight)}},
      gain_(new QComboBox),
      summary_(make_live_label("comparison", Qt::AlignHCenter)) {
    add_mode(CompareMode::side_by_side, tr("Side &by Side"), "2", tr("Show two results next to each other"));
    add_mode(CompareMode::wipe, tr("&Wipe"), "3", tr("Show two results either side of a line that you can drag"));
    add_mode(CompareMode::difference, tr("&Difference"), "4", tr("Show where two results differ, amplified"));
    gain_->addItem(tr("Amplify to fit"), 0);
    for (const int gain : {1, 4, 16, 64, 255}) gain_->addItem(tr("Amplify ×%1").arg(gain), gain);
    canvas.set_difference_gain(0);
    lay_out();

    connect(gain_, &QComboBox::currentIndexChanged, this,
            [this] { canvas_->set_difference_gain(gain_->currentData().toFloat()); });
    for (const Side& side : sides_) {
        connect(side.choice, &QComboBox::currentIndexChanged, this, &CompareBar::send_comparison);
    }
    connect(&document, &Document::source_changed, this, [this] {
        sides_[0].choice->setCurrentIndex(original_entry);
        sides_[1].choice->setCurrentIndex(result_entry);
    });
    connect(&document, &Document::steps_changed, this, &CompareBar::follow_document);
    connect(&document, &Document::selection_changed, this, &CompareBar::follow_document);
    connect(&worker, &RenderWorker::status_changed, this, &CompareBar::list_variants);
    connect(&canvas, &Canvas::frame_shown, this, &CompareBar::show_frame);
    list_variants();
    follow_document();
    hide();
}

void CompareBar::add_mode(CompareMode mode, const QString& text, const QString& key, const QString& help) {
    auto* action = new QAction(text, this);
    action->setCheckable(true);
    action->setData(static_cast<int>(mode));
    set_keys(action, {key}, help);
    connect(action, &QAction::triggered, this, [this, mode](bool on) { set_mode(on ? mode : CompareMode::off); });
    mode_actions_ << action;
}

void CompareBar::lay_out() {
    const QString help = tr("The original, the result, or the result with another variant of the selected step");
    describe(sides_[0].choice, tr("Left side"), help);
    describe(sides_[1].choice, tr("Right side"), help);
    describe(gain_, tr("Amplification"), tr("How much the difference is brightened. To fit, the largest is white."));
    auto* close = new QToolButton;
    close->setIcon(theme::icon("close"));
    describe(close, tr("Stop comparing"), tr("Stop comparing"));
    connect(close, &QToolButton::clicked, this, [this] { set_mode(CompareMode::off); });

    auto* row = new QHBoxLayout;
    row->addWidget(sides_[0].choice);
    row->addWidget(sides_[0].label, 1);
    row->setSpacing(8);
    row->addWidget(gain_);
    row->addWidget(sides_[1].label, 1);
    row->addWidget(sides_[1].choice);
    row->addWidget(close);
    for (const Side& side : sides_) side.choice->setMinimumContentsLength(11);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 3, 6, 3);
    layout->setSpacing(2);
    layout->addLayout(row);
    layout->addWidget(summary_);
}

void CompareBar::set_mode(CompareMode mode) {
    for (QAction* action : mode_actions_) action->setChecked(action->data() == static_cast<int>(mode));
    gain_->setVisible(mode == CompareMode::difference);
    setVisible(mode != CompareMode::off);
    send_comparison();
    canvas_->set_compare_mode(mode);
}

void CompareBar::set_plain(bool is_plain) {
    is_plain_ = is_plain;
    summary_->setVisible(!is_plain);
    // A photographer's digits are stars.
    for (int index = 0; const QString& key : is_plain ? QStringList{"Y", "Shift+Y"} : QStringList{"2", "3"}) {
        QAction* action = mode_actions_.at(index++);
        set_keys(action, {key}, action->toolTip().section(" (", 0, 0));
    }
    if (is_plain && mode_actions_.back()->isChecked()) set_mode(CompareMode::off);
    mode_actions_.back()->setVisible(!is_plain);
    list_variants();
}

void CompareBar::show_difference_from_usual() {
    const std::string& usual = fastest_variant(*listed_, worker_->status().processor).id;
    sides_[0].choice->setCurrentIndex(sides_[0].choice->findData(QString::fromStdString(usual)));
    sides_[1].choice->setCurrentIndex(result_entry);
    set_mode(CompareMode::difference);
}

void CompareBar::follow_document() {
    for (QAction* action : mode_actions_) action->setEnabled(document_->is_open());
    if (!document_->is_open() && !isHidden()) set_mode(CompareMode::off);
    const Step* step = document_->selected_step();
    if (listed_ != (step == nullptr ? nullptr : step->filter)) list_variants();
    send_comparison();
}

void CompareBar::list_variants() {
    const Step* step = document_->selected_step();
    listed_ = step == nullptr ? nullptr : step->filter;
    const std::vector<Variant> none;
    for (const Side& side : sides_) {
        QComboBox& choice = *side.choice;
        const QSignalBlocker quiet(choice);
        const CompareSide before = choice.count() > 0 ? chosen_side(choice) : CompareSide{&side == sides_.data()};
        choice.clear();
        choice.addItems({tr("Original"), tr("Result")});
        choice.setCurrentIndex(before.original ? original_entry : result_entry);
        for (const Variant& variant : listed_ == nullptr || is_plain_ || step->is_group() ? none : listed_->variants) {
            const QString id = QString::fromStdString(variant.id);
            const QString reason = worker_->status().unavailable_reason(variant);
            choice.addItem(QString::fromStdString(listed_->id) + ": " + id, id);
            QStandardItem& item = *qobject_cast<QStandardItemModel*>(choice.model())->item(choice.count() - 1);
            item.setEnabled(reason.isEmpty());
            item.setToolTip(reason.isEmpty() ? QString::fromStdString(variant.help)
                                             : tr("Unavailable: %1").arg(reason));
            if (reason.isEmpty() && variant.id == before.variant) choice.setCurrentIndex(choice.count() - 1);
        }
        choice.setSizeAdjustPolicy(QComboBox::AdjustToContents);
    }
    send_comparison();
}

void CompareBar::send_comparison() {
    // A change of selection should cost no frame while nothing is compared.
    if (isHidden()) return;
    canvas_->set_comparison({static_cast<size_t>(std::max(document_->selected(), 0)), chosen_side(*sides_[0].choice),
                             chosen_side(*sides_[1].choice)});
}

void CompareBar::show_frame(const FramePointer& frame) {
    if (frame->request.scene.view.compare == CompareMode::off || frame->request.scene.show_original) return;
    for (size_t side = 0; side < sides_.size(); ++side) {
        sides_.at(side).label->setText(frame->draft || is_plain_ ? QString() : side_text(*frame, side));
    }
    summary_->setText(frame->draft ? tr("Working on the exact pictures…") : comparison_text(*frame));
}

}  // namespace warpshop
