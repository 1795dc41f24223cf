#pragma once

#include <QPolygonF>
#include <map>
#include "benchmark/report.h"

namespace warpshop {

/// Bars of each row and its peer, in device copies on a log scale, with a mark at the target.
QByteArray chart_svg(const std::vector<Row>& rows, const QString& device);

/// By parameter and then by kind of picture: device copies against the parameter's value.
using Curves = std::map<QString, std::map<QString, QPolygonF>>;
/// A panel for each parameter, on log scales.
QByteArray curves_svg(const Curves& curves, const QString& device);

}  // namespace warpshop
