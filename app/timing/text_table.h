#pragma once

#include <QStringList>

namespace warpshop {

/// Lines of aligned columns. `alignment` has an `l` or an `r` for each column; a row may have fewer cells.
QString aligned_table(const QList<QStringList>& rows, QLatin1String alignment);

}  // namespace warpshop
