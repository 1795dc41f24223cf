#include "app/timing/text_table.h"

#include <vector>

namespace warpshop {

QString aligned_table(const QList<QStringList>& rows, QLatin1String alignment) {
    std::vector<qsizetype> widths(alignment.size());
    for (const QStringList& row : rows) {
        for (qsizetype i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), row[i].size());
    }
    QString table;
    for (const QStringList& row : rows) {
        QString line;
        for (qsizetype i = 0; i < row.size(); ++i) {
            if (widths[i] == 0) continue;
            line += (alignment[i] == 'r' ? row[i].rightJustified(widths[i]) : row[i].leftJustified(widths[i])) + "  ";
        }
        while (line.endsWith(' ')) line.chop(1);
        table += line + '\n';
    }
    return table;
}

}  // namespace warpshop
