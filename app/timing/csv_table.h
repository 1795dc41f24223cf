#pragma once

#include <QHash>
#include <QString>
#include <vector>

namespace warpshop {

/// Cells by the names in the header row.
using CsvRow = QHash<QString, QString>;

/// RFC 4180, with either kind of line end. Blank lines are left out.
std::vector<CsvRow> parse_csv(const QString& text);

}  // namespace warpshop
