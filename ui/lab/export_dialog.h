#pragma once

#include "app/timing/timing_csv.h"

class QWidget;

namespace warpshop {

class Plot;

/// Asks for a file, proposing `name`, and writes the rows as CSV or, where there is one, the plot as PNG or PDF.
/// Returns at once. The plot must live as long as `parent`.
void ask_and_export(QWidget* parent, const QString& name, const std::vector<TimingRow>& rows, const Plot* plot);

}  // namespace warpshop
