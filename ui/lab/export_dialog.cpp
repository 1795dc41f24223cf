#include "ui/lab/export_dialog.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

#include "app/files/atomic_file.h"
#include "gpu/core/error.h"
#include "ui/lab/plot.h"

namespace warpshop {
namespace {

class ExportDialog {
    Q_DECLARE_TR_FUNCTIONS(ExportDialog)
};

constexpr auto folder_setting = "lab/export_folder";

}  // namespace

void ask_and_export(QWidget* parent, const QString& name, const std::vector<TimingRow>& rows, const Plot* plot) {
    const QStringList suffixes = {"csv", "png", "pdf"};
    QStringList kinds = {ExportDialog::tr("Figures as CSV (*.csv)")};
    if (plot != nullptr) kinds << ExportDialog::tr("Plot as PNG (*.png)") << ExportDialog::tr("Plot as PDF (*.pdf)");
    const QString title = ExportDialog::tr("Export Timings");
    QFileDialog dialog(parent, title, QSettings().value(folder_setting).toString());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(kinds);
    dialog.setDefaultSuffix(suffixes.front());
    dialog.selectFile(name + '.' + suffixes.front());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog,
                     [&](const QString& kind) { dialog.setDefaultSuffix(suffixes.value(kinds.indexOf(kind))); });
    if (dialog.exec() != QDialog::Accepted) return;

    const QFileInfo file(dialog.selectedFiles().constFirst());
    QSettings().setValue(folder_setting, file.absolutePath());
    // A typed extension says more than the list of kinds.
    const QString typed = file.suffix().toLower();
    const QString suffix = suffixes.contains(typed) ? typed : dialog.defaultSuffix();
    try {
        if (suffix != "csv" && plot == nullptr) {
            throw Error(ExportDialog::tr("%1: these timings export only as CSV.").arg(file.fileName()).toStdString());
        }
        write_atomically(file.filePath(), suffix == "csv"
                                              ? timing_csv(rows, LaunchRows::include)
                                              : plot->exported(suffix == "png" ? PlotFormat::png : PlotFormat::pdf));
    } catch (const Error& error) {
        QMessageBox box(QMessageBox::Warning, title, error.what(), QMessageBox::Ok, parent);
        box.setTextFormat(Qt::PlainText);
        box.exec();
    }
}

}  // namespace warpshop
