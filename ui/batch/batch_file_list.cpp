#include "ui/batch/batch_file_list.h"

#include <QDir>
#include <QHeaderView>

#include "app/files/folder.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

constexpr int name_column = 0;
constexpr int result_column = 1;

}  // namespace

BatchFileList::BatchFileList(QWidget* parent) : QTreeWidget(parent) {
    setHeaderLabels({tr("Picture"), tr("Result")});
    setAccessibleName(tr("Pictures"));
    setToolTip(tr("The pictures to process, and how each one ended"));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setSelectionMode(ExtendedSelection);
    setTextElideMode(Qt::ElideRight);
    header()->resizeSection(name_column, 170);
}

void BatchFileList::add(const QStringList& paths) {
    for (const QString& path : pictures_among(paths)) {
        if (rows_.contains(path)) continue;
        auto* row = new QTreeWidgetItem(this, {QFileInfo(path).fileName()});
        row->setData(name_column, Qt::UserRole, path);
        row->setToolTip(name_column, plain_tip(path));
        rows_.insert(path, row);
    }
    emit paths_changed();
}

void BatchFileList::remove_selected() {
    const QList<QTreeWidgetItem*> selected = selectedItems();
    clearSelection();
    for (const QTreeWidgetItem* row : selected) delete rows_.take(row->data(name_column, Qt::UserRole).toString());
    emit paths_changed();
}

QStringList BatchFileList::paths() const {
    QStringList paths;
    for (int row = 0; row < topLevelItemCount(); ++row) {
        paths += topLevelItem(row)->data(name_column, Qt::UserRole).toString();
    }
    return paths;
}

QString BatchFileList::full_result() const {
    const QTreeWidgetItem* shown = selectedItems().value(0);
    for (int row = 0; shown == nullptr && row < topLevelItemCount(); ++row) {
        if (topLevelItem(row)->foreground(result_column).color() == theme::problem) shown = topLevelItem(row);
    }
    return shown == nullptr ? QString() : shown->text(result_column);
}

void BatchFileList::clear_results() {
    for (QTreeWidgetItem* row : std::as_const(rows_)) {
        row->setText(result_column, {});
        row->setToolTip(result_column, {});
        row->setData(result_column, Qt::UserRole, {});
        row->setForeground(result_column, theme::muted);
    }
}

void BatchFileList::show_result(const BatchReport& report) {
    QTreeWidgetItem* row = rows_.value(report.item.input);
    if (row == nullptr) return;
    const bool failed = !report.error.isEmpty();
    const QString saved = tr("Saved as %1.").arg(QFileInfo(report.item.output).fileName());
    // A picture has a result for each preset and each version. What failed comes first.
    QStringList sentences = row->data(result_column, Qt::UserRole).toStringList();
    sentences.insert(failed ? 0 : sentences.size(), failed ? report.error : saved);
    sentences += report.warnings;
    sentences.removeDuplicates();
    row->setData(result_column, Qt::UserRole, sentences);
    // The folders would crowd the cause out of the column.
    row->setText(result_column, sentences.join(u' ')
                                    .replace(report.item.input, QFileInfo(report.item.input).fileName())
                                    .replace(report.item.output, QFileInfo(report.item.output).fileName()));
    row->setToolTip(result_column, plain_tip(sentences.join(u'\n')));
    if (failed || (!report.warnings.isEmpty() && row->foreground(result_column).color() != theme::problem))
        row->setForeground(result_column, failed ? theme::problem : theme::accent);
}

void BatchFileList::paintEvent(QPaintEvent* event) {
    QTreeWidget::paintEvent(event);
    if (!rows_.isEmpty()) return;
    paint_hint(viewport(), tr("Add pictures, or drop files and folders here"));
}

}  // namespace warpshop
