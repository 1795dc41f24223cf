#include "ui/batch/batch_dialog.h"

#include <QDialogButtonBox>
#include <QDropEvent>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QShortcut>
#include <QStyle>
#include <QVBoxLayout>

#include "gpu/core/error.h"
#include "ui/batch/batch_file_list.h"
#include "ui/batch/batch_form.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

QPushButton* batch_button(const QString& text, const QString& tip) {
    return described(new QPushButton(text), QString(text).remove(u'&').remove(u'…'), tip);
}

}  // namespace

BatchDialog::BatchDialog(const BatchRequest& start, QWidget* parent)
    : QDialog(parent),
      files_(new BatchFileList),
      add_files_(batch_button(tr("&Add Pictures…"), tr("Add files to the list"))),
      add_folder_(batch_button(tr("A&dd Folder…"), tr("Add every picture in a folder"))),
      remove_(batch_button(tr("&Remove"), tr("Take the selected pictures off the list (Delete)"))),
      detail_(plain_label({}, "muted")),
      form_(new BatchForm(start)),
      progress_(described(new QProgressBar, tr("Progress"), tr("How many pictures are done"))),
      status_(new QLabel),
      start_(batch_button(tr("&Start"), tr("Process the pictures on the list"))),
      close_(batch_button(tr("Close"), tr("Stop a running batch, keeping the finished files, or close (Esc)"))) {
    setWindowTitle(tr("Batch"));
    setAcceptDrops(true);
    progress_->setTextVisible(false);
    status_->setObjectName("batchStatus");
    status_->setTextFormat(Qt::PlainText);
    status_->setWordWrap(true);
    detail_->setWordWrap(true);
    start_->setProperty("primary", true);

    auto* list_buttons = new QHBoxLayout;
    for (QPushButton* button : {add_files_, add_folder_, remove_}) list_buttons->addWidget(button);
    list_buttons->addStretch();
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(start_, QDialogButtonBox::AcceptRole);
    buttons->addButton(close_, QDialogButtonBox::RejectRole);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(files_, 1);
    layout->addWidget(detail_);
    layout->addLayout(list_buttons);
    layout->addSpacing(8);
    for (QWidget* widget : std::initializer_list<QWidget*>{form_, progress_, status_, buttons}) {
        layout->addWidget(widget);
    }
    start_->setDefault(true);
    resize(QSize(860, 720).boundedTo(screen()->availableSize() * 0.9));

    connect(add_files_, &QPushButton::clicked, this, &BatchDialog::choose_files);
    connect(add_folder_, &QPushButton::clicked, this, &BatchDialog::choose_folder);
    connect(remove_, &QPushButton::clicked, files_, &BatchFileList::remove_selected);
    new QShortcut(QKeySequence::Delete, files_, remove_, &QPushButton::click, Qt::WidgetShortcut);
    connect(files_, &BatchFileList::itemSelectionChanged, this, &BatchDialog::update_controls);
    connect(files_, &BatchFileList::paths_changed, this, [this] {
        show_status(tr("Pictures on the list: %1").arg(files_->topLevelItemCount()));
        update_controls();
    });
    connect(form_, &BatchForm::failed, this, [this](const QString& message) { show_status(message, true); });
    connect(buttons, &QDialogButtonBox::accepted, this, &BatchDialog::start);
    connect(buttons, &QDialogButtonBox::rejected, this, &BatchDialog::reject);
    update_controls();
    if (!start.inputs.isEmpty()) add_inputs(start.inputs);
}

void BatchDialog::add_inputs(const QStringList& paths) { files_->add(paths); }

void BatchDialog::reject() {
    if (!is_running()) return QDialog::reject();
    worker_.request_stop();
    show_status(tr("Cancelling…"));
}

void BatchDialog::dragEnterEvent(QDragEnterEvent* event) {
    if (is_running() || local_files(*event->mimeData()).isEmpty()) return;
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void BatchDialog::dropEvent(QDropEvent* event) {
    add_inputs(local_files(*event->mimeData()));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void BatchDialog::choose_files() {
    ask_files_to_open(this, tr("Add Pictures"), {tr("Pictures (%1)").arg(picture_patterns())},
                      [this](const QStringList& paths) { add_inputs(paths); });
}

void BatchDialog::choose_folder() {
    ask_folder(this, tr("Add a Folder of Pictures"), [this](const QString& folder) { add_inputs({folder}); });
}

void BatchDialog::start() {
    std::vector<BatchRequest> requests;
    BatchRequest custom;
    try {
        custom = form_->request();
        requests = form_->start_requests();
    } catch (const Error& error) {
        return show_status(error.what(), true);
    }
    custom.inputs = files_->paths();
    for (BatchRequest& request : requests) request.inputs = custom.inputs;
    emit started(custom);
    files_->clear_results();
    progress_->setRange(0, static_cast<int>(custom.inputs.size()));
    progress_->setValue(0);
    show_status(tr("Starting…"));
    worker_ = std::jthread([this, requests](const std::stop_token& stop) { run(requests, stop); });
    update_controls();
}

void BatchDialog::run(const std::vector<BatchRequest>& requests, const std::stop_token& stop) {
    const auto report = [this, stop](const BatchReport& file) {
        QMetaObject::invokeMethod(this, [this, stop, file] {
            files_->show_result(file);
            progress_->setMaximum(file.total);
            progress_->setValue(file.finished);
            if (!stop.stop_requested()) show_status(tr("%1 of %2 done").arg(file.finished).arg(file.total));
        });
    };
    BatchSummary summary;
    QString error;
    try {
        summary = run_batches(requests, report, stop);
    } catch (const std::exception& failure) {
        error = failure.what();
    }
    QMetaObject::invokeMethod(this, [this, summary, error] { finish(summary, error); });
}

void BatchDialog::finish(const BatchSummary& summary, const QString& error) {
    worker_.join();
    update_controls();
    if (!error.isEmpty())
        return show_status(
            (progress_->value() > 0 ? tr("It stopped early: %1") : tr("Nothing was written: %1")).arg(error), true);
    QStringList counts{tr("%1 saved").arg(summary.written)};
    if (summary.failed > 0) counts += tr("%1 failed").arg(summary.failed);
    if (summary.cancelled > 0) counts += tr("%1 cancelled").arg(summary.cancelled);
    show_status(counts.join(", "), summary.failed > 0);
}

void BatchDialog::show_status(const QString& text, bool problem) {
    status_->setText(text);
    status_->setProperty("tone", problem ? "problem" : "muted");
    status_->style()->polish(status_);
}

void BatchDialog::update_controls() {
    const bool idle = !is_running();
    for (QWidget* widget : std::initializer_list<QWidget*>{add_files_, add_folder_, form_}) widget->setEnabled(idle);
    remove_->setEnabled(idle && files_->selectionModel()->hasSelection());
    start_->setEnabled(idle && files_->topLevelItemCount() > 0);
    progress_->setVisible(!idle);
    detail_->setText(files_->full_result());
    detail_->setVisible(!detail_->text().isEmpty());
    close_->setText(idle ? tr("Close") : tr("Cancel"));
    close_->setAccessibleName(close_->text());
}

}  // namespace warpshop
