#include "ui/dialogs/model_dialog.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QVBoxLayout>

#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

int in_megabytes(qint64 bytes) { return static_cast<int>((bytes + 999'999) / 1'000'000); }

}  // namespace

ModelDialog::ModelDialog(ModelFile model, QWidget* parent)
    : QDialog(parent), model_(std::move(model)), progress_(new QProgressBar), problem_(plain_label({}, "problem")) {
    setWindowTitle(tr("The Model for Selecting"));
    QLabel* offer = plain_label(tr("Selecting needs Meta's model SAM 2.1, which is free under the Apache 2.0 licence. "
                                   "Download it from %1? It has %2 MB.\n\n"
                                   "It runs on this computer. No picture leaves it.")
                                    .arg(ModelFile::host())
                                    .arg(in_megabytes(model_.bytes)));
    offer->setWordWrap(true);
    offer->setMinimumWidth(fontMetrics().averageCharWidth() * 60);
    problem_->setWordWrap(true);
    progress_->setRange(0, in_megabytes(model_.bytes));
    progress_->setFormat(tr("%v of %m MB"));
    progress_->hide();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    download_ = buttons->addButton(tr("&Download"), QDialogButtonBox::AcceptRole);
    browse_ = buttons->addButton(tr("Use a &Folder…"), QDialogButtonBox::ActionRole);
    describe(progress_, tr("Download progress"), tr("How much of the model has arrived"));
    describe(download_, tr("Download"), tr("It is kept as %1").arg(model_.path()));
    describe(browse_, tr("Use a folder"), tr("Choose a folder that already holds %1").arg(model_.name));

    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->setContentsMargins(18, 16, 18, 14);
    column->setSpacing(10);
    for (QWidget* part : std::initializer_list<QWidget*>{offer, progress_, problem_, buttons}) column->addWidget(part);

    connect(buttons, &QDialogButtonBox::accepted, this, &ModelDialog::download);
    connect(buttons, &QDialogButtonBox::rejected, this, &ModelDialog::reject);
    connect(browse_, &QPushButton::clicked, this, [this] {
        ask_folder(this, tr("The Model's Folder"), [this](const QString& folder) { use_folder(folder); });
    });
}

void ModelDialog::reject() {
    thread_.request_stop();
    QDialog::reject();
}

void ModelDialog::download() {
    for (QPushButton* button : {download_, browse_}) button->setEnabled(false);
    problem_->clear();
    progress_->setValue(0);
    progress_->show();
    thread_ = std::jthread([this](const std::stop_token& stop) {
        int shown = 0;
        const auto report = [&](qint64 bytes) {
            if (std::exchange(shown, in_megabytes(bytes)) != in_megabytes(bytes))
                QMetaObject::invokeMethod(this, [this, shown] { progress_->setValue(shown); });
        };
        QString problem;
        try {
            model_.fetch(report, stop);
        } catch (const std::exception& error) {
            problem = QString::fromUtf8(error.what());
        }
        QMetaObject::invokeMethod(this, [this, problem] { end_download(problem); });
    });
}

void ModelDialog::end_download(const QString& problem) {
    if (thread_.get_stop_token().stop_requested()) return;
    if (problem.isEmpty()) return accept();
    for (QPushButton* button : {download_, browse_}) button->setEnabled(true);
    progress_->hide();
    problem_->setText(problem);
}

void ModelDialog::use_folder(const QString& folder) {
    const QString before = stored_model_folder();
    store_model_folder(folder);
    if (model_.is_present()) return accept();
    problem_->setText(tr("%1 is missing, or is not this model.").arg(model_.path()));
    store_model_folder(before);
}

}  // namespace warpshop
