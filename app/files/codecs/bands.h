#pragma once

#include <QByteArray>
#include <functional>
#include <vector>

#include "app/files/codecs/row_exporter.h"

namespace warpshop {

/// The lowest level that leaves a photograph within a tenth of the size that zlib's default gives.
inline constexpr int deflate_level = 5;

/// About a megabyte, so that a file does not depend on the number of threads, and a stop is soon noticed.
int rows_a_band(const RowExporter& rows);

/// Calls `encode(top, count)` for each band of rows, on all threads, and gives the results in order.
std::vector<QByteArray> encode_bands(const RowExporter& rows,
                                     const std::function<QByteArray(int top, int count)>& encode);

/// A whole zlib stream.
QByteArray deflated(const QByteArray& bytes);

}  // namespace warpshop
