#pragma once

#include "benchmark/report.h"

namespace warpshop {

/// Bars of each row and its peer, in device copies on a log scale, with a mark at the target.
QByteArray chart_svg(const std::vector<Row>& rows, const QString& device);

}  // namespace warpshop
