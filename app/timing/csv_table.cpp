#include "app/timing/csv_table.h"

#include <QRegularExpression>

namespace warpshop {

std::vector<CsvRow> parse_csv(const QString& text) {
    static const QRegularExpression cell(R"re((?:"((?:[^"]++|"")*+)"|([^,\r\n]*+))(,|\r\n?|\n|\z))re");
    QStringList header;
    QStringList cells;
    std::vector<CsvRow> rows;
    for (const QRegularExpressionMatch& match : cell.globalMatch(text)) {
        cells << match.captured(1).replace("\"\"", "\"") + match.captured(2);
        if (match.captured(3) == ",") continue;
        const QStringList line = std::exchange(cells, {});
        if (line.join(QString()).isEmpty()) continue;
        if (header.isEmpty()) {
            header = line;
            continue;
        }
        CsvRow& row = rows.emplace_back();
        for (qsizetype column = 0; column < header.size(); ++column) row[header[column].trimmed()] = line.value(column);
    }
    return rows;
}

}  // namespace warpshop
