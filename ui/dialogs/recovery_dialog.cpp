#include "ui/dialogs/recovery_dialog.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>
#include <QtConcurrentRun>

namespace warpshop {

RecoveryDialog::RecoveryDialog(std::vector<std::shared_ptr<WorkFolder>> folders, uint64_t max_pixels, QWidget* parent)
    : QDialog(parent),
      folders_(std::move(folders)),
      max_pixels_(max_pixels),
      list_(new QListWidget),
      problem_(new QLabel) {
    setWindowTitle(tr("Recover Unsaved Work"));
    auto* explanation = new QLabel(tr("Warpshop ended before these edits were saved."));
    explanation->setWordWrap(true);

    list_->setAccessibleName(tr("Unsaved work"));
    list_->setToolTip(tr("The pictures with unsaved edits, newest first"));
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setSpacing(2);
    for (const auto& folder : folders_) {
        const WorkFolder::Summary summary = folder->summary();
        const QString steps = summary.steps == 1 ? tr("1 step") : tr("%1 steps").arg(summary.steps);
        list_->addItem(QStringLiteral("%1 — %2, %3\n%4")
                           .arg(summary.name, steps, QLocale().toString(summary.time, QLocale::ShortFormat),
                                summary.source.isEmpty() ? tr("Not yet in any file") : summary.source));
    }
    list_->setCurrentRow(0);

    problem_->setTextFormat(Qt::PlainText);
    problem_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    problem_->setProperty("tone", "problem");
    problem_->setWordWrap(true);
    problem_->hide();

    auto* buttons = new QDialogButtonBox;
    const auto add_button = [&](const QString& text, const QString& tip, QDialogButtonBox::ButtonRole role) {
        QPushButton* button = buttons->addButton(text, role);
        button->setToolTip(tip);
        button->setAccessibleName(QString(text).remove(u'&'));
        return button;
    };
    recover_ = add_button(tr("&Recover"), tr("Open the selected picture with its edits"), QDialogButtonBox::AcceptRole);
    discard_ = add_button(tr("&Discard"), tr("Delete the selected edits for good"), QDialogButtonBox::DestructiveRole);
    add_button(tr("&Later"), tr("Keep the edits and ask again at the next start"), QDialogButtonBox::RejectRole);
    recover_->setProperty("primary", true);
    recover_->setDefault(true);

    auto* layout = new QVBoxLayout(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{explanation, list_, problem_, buttons}) {
        layout->addWidget(widget);
    }
    resize(560, 280);

    connect(buttons, &QDialogButtonBox::accepted, this, &RecoveryDialog::recover);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(list_, &QListWidget::itemDoubleClicked, this, &RecoveryDialog::recover);
    connect(discard_, &QPushButton::clicked, this, &RecoveryDialog::discard);
    connect(&loading_, &QFutureWatcherBase::finished, this, &RecoveryDialog::finish_loading);
}

RecoveryDialog::~RecoveryDialog() {
    stop_.request_stop();
    loading_.waitForFinished();
}

void RecoveryDialog::recover() {
    set_busy(true);
    problem_->hide();
    const LoadOptions options{max_pixels_, stop_.get_token()};
    loading_.setFuture(QtConcurrent::run([folder = folders_.at(list_->currentRow()).get(), options]() -> Outcome {
        try {
            return {folder->recover(options), {}};
        } catch (const std::exception& error) {
            return {std::nullopt, tr("%1\nThe steps are kept in %2").arg(error.what(), folder->recipe_path())};
        }
    }));
}

void RecoveryDialog::finish_loading() {
    if (!isVisible()) return;
    const Outcome outcome = loading_.result();
    work_ = outcome.work;
    if (work_) return accept();
    problem_->setText(outcome.error);
    problem_->show();
    set_busy(false);
}

void RecoveryDialog::discard() {
    const int row = list_->currentRow();
    folders_.at(row)->remove();
    folders_.erase(folders_.begin() + row);
    delete list_->takeItem(row);
    problem_->hide();
    if (folders_.empty()) reject();
}

void RecoveryDialog::set_busy(bool busy) {
    for (QWidget* widget : std::initializer_list<QWidget*>{list_, recover_, discard_}) widget->setEnabled(!busy);
    setCursor(busy ? Qt::BusyCursor : Qt::ArrowCursor);
}

}  // namespace warpshop
