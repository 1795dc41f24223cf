#include "benchmark/report.h"

#include <iostream>
#include <utility>

#include "app/timing/wording.h"

namespace warpshop {
namespace {

/// The widths are fixed, as a row is printed before the next is measured.
QString report_line(const QString& name, const QStringList& figures, const QString& remark) {
    QString line = name.leftJustified(44);
    for (const QString& figure : figures) line += ' ' + figure.rightJustified(7);
    return (line + "  " + remark).trimmed() + '\n';
}

QString report_cell(std::optional<double> value) { return value ? figure_text(*value) : QStringLiteral("-"); }

}  // namespace

QString kind_text(const ImageInfo& info) {
    return QString::fromUtf8(format_name(info.format)) + (info.has_alpha ? " alpha" : "");
}

void Report::begin(const QString& title, const QString& figure, const QString& peer) {
    heading_ = '\n' + title + '\n' + report_line("row", {figure, "target", peer, "ms", "copy_ms"}, {});
}

void Report::add(const Row& row) {
    rows_.push_back(row);
    if (misses_only_ && row.holds()) return;
    // One digit more than the targets have, so that a near miss does not read as the target itself.
    const QString figure = row.fault.isEmpty() ? QString::number(row.figure, 'f', row.figure < 10 ? 3 : 2) : "-";
    const QStringList figures = {figure, QString::number(row.target, 'g', 4), report_cell(row.peer),
                                 report_cell(row.milliseconds), report_cell(row.copy_milliseconds)};
    const QString verdict = row.holds() ? "ok" : row.fault.isEmpty() ? "MISS" : "FAULT " + row.fault;
    std::cout << (std::exchange(heading_, {}) + report_line(row.name, figures, verdict + ' ' + row.note)).toStdString()
              << std::flush;
}

}  // namespace warpshop
