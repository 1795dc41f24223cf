#include "ui/lab/export_dialog.h"

#include <QCoreApplication>
#include <QDir>

#include "app/files/atomic_file.h"
#include "gpu/core/error.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/lab/plot.h"
#include "ui/widgets/controls.h"

namespace warpshop {
namespace {

class ExportDialog {
    Q_DECLARE_TR_FUNCTIONS(ExportDialog)
};

QByteArray exported_as(const QFileInfo& file, const std::vector<TimingRow>& rows, const Plot* plot) {
    const QString suffix = file.suffix().toLower();
    if (suffix == "csv") return timing_csv(rows, LaunchRows::include);
    if (plot != nullptr && suffix == "png") return plot->exported(PlotFormat::png);
    if (plot != nullptr && suffix == "pdf") return plot->exported(PlotFormat::pdf);
    const QString cause = plot != nullptr ? ExportDialog::tr("%1: the name must end in .csv, .png or .pdf.")
                                          : ExportDialog::tr("%1: the name must end in .csv.");
    throw UsageError(cause.arg(file.fileName()).toStdString());
}

void write_export(QWidget* parent, const QString& path, const std::vector<TimingRow>& rows, const Plot* plot) try {
    write_atomically(path, exported_as(QFileInfo(path), rows, plot));
} catch (const Error& error) {
    show_error(parent, ExportDialog::tr("The timings were not exported."), error.what());
}

}  // namespace

void ask_and_export(QWidget* parent, const QString& name, const std::vector<TimingRow>& rows, const Plot* plot) {
    QStringList kinds = {ExportDialog::tr("Figures as CSV (*.csv)")};
    if (plot != nullptr) kinds << ExportDialog::tr("Plot as PNG (*.png)") << ExportDialog::tr("Plot as PDF (*.pdf)");
    ask_file_to_save(parent, ExportDialog::tr("Export Timings"), QDir(recent_folder()).filePath(name + ".csv"), kinds,
                     [=](const QString& path) {
                         ask_before_replacing(parent, path, [=] { write_export(parent, path, rows, plot); });
                     });
}

}  // namespace warpshop
