#include "ui/dialogs/file_dialogs.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QRegularExpression>
#include <QStandardPaths>

#include "app/document/settings.h"

namespace warpshop {
namespace {

/// `jpg` of `JPEG (*.jpg *.jpeg)`.
QString usual_extension(const QString& filter) { return QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1); }

/// The end of `holiday 12.05` is none.
bool has_extension(const QString& path) { return path.contains(QRegularExpression(R"(\.[A-Za-z]{2,5}$)")); }

QFileDialog* make_file_dialog(QWidget* parent, const QString& title, const QString& folder,
                              const QStringList& filters) {
    auto* dialog = new QFileDialog(parent, title, folder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    dialog->resize(860, 520);
    return dialog;
}

void ask_existing(QWidget* parent, const QString& title, const QStringList& filters, QFileDialog::FileMode mode,
                  const std::function<void(const QStringList&)>& then) {
    QFileDialog* dialog =
        make_file_dialog(parent, title, recent_folder(), filters + QStringList(QObject::tr("All files (*)")));
    dialog->setFileMode(mode);
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    dialog->setOption(QFileDialog::ShowDirsOnly, mode == QFileDialog::Directory);
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, then] { then(dialog->selectedFiles()); });
    dialog->open();
}

}  // namespace

void ask_file_to_open(QWidget* parent, const QString& title, const QStringList& filters, const PathCallback& then) {
    ask_existing(parent, title, filters, QFileDialog::ExistingFile,
                 [then](const QStringList& paths) { then(paths.value(0)); });
}

void ask_files_to_open(QWidget* parent, const QString& title, const QStringList& filters,
                       const std::function<void(const QStringList& paths)>& then) {
    ask_existing(parent, title, filters, QFileDialog::ExistingFiles, then);
}

void ask_folder(QWidget* parent, const QString& title, const PathCallback& then) {
    ask_existing(parent, title, {}, QFileDialog::Directory, [then](const QStringList& paths) { then(paths.value(0)); });
}

void ask_file_to_save(QWidget* parent, const QString& title, const QString& proposal, const QStringList& filters,
                      const PathCallback& then) {
    const QFileInfo file(proposal);
    QFileDialog* dialog = make_file_dialog(parent, title, file.absolutePath(), filters);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    dialog->selectNameFilter(filters.filter("*." + file.suffix(), Qt::CaseInsensitive).value(0));
    dialog->selectFile(file.fileName());
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, then] {
        const QString path = dialog->selectedFiles().value(0);
        then(has_extension(path) ? path : path + '.' + usual_extension(dialog->selectedNameFilter()));
    });
    dialog->open();
}

void ask_to_confirm(QWidget* parent, const QString& question, const QString& button,
                    const std::function<void()>& then) {
    auto* box = new QMessageBox(QMessageBox::Question, "Warpshop", {}, QMessageBox::Cancel, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(question);
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(box->addButton(button, QMessageBox::AcceptRole), &QPushButton::clicked, parent, then);
    box->open();
}

void ask_name(QWidget* parent, const QString& title, const QString& question, const QString& proposal,
              const PathCallback& then) {
    auto* dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(question);
    dialog->setTextValue(proposal);
    QObject::connect(dialog, &QInputDialog::textValueSelected, parent, [then](const QString& text) {
        if (!text.trimmed().isEmpty()) then(text.trimmed());
    });
    dialog->open();
}

void ask_before_replacing(QWidget* parent, const QString& path, const std::function<void()>& then) {
    if (!QFileInfo::exists(path)) return then();
    ask_to_confirm(parent, QObject::tr("%1 exists. Replace it?").arg(QFileInfo(path).fileName()),
                   QObject::tr("&Replace"), then);
}

QStringList local_files(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) paths << url.toLocalFile();
    }
    return paths;
}

QString picture_patterns() {
    // Cameras write capitals, and a desktop's own dialog may tell them apart.
    const QString patterns = "*." + openable_extensions().join(" *.");
    return patterns + ' ' + patterns.toUpper();
}

QString recent_folder() {
    const QStringList recent = recent_files();
    const QString folder = recent.isEmpty() ? QStandardPaths::writableLocation(QStandardPaths::PicturesLocation)
                                            : QFileInfo(recent.first()).absolutePath();
    return QFileInfo::exists(folder) ? folder : QDir::homePath();
}

}  // namespace warpshop
