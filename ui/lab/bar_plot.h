#pragma once

#include <optional>

#include "ui/lab/plot.h"

namespace warpshop {

struct BarRow {
    QString label;
    QColor color = {};
    /// The times of the bar's parts, left to right. With none there is no bar, and `note` stands in the row.
    std::vector<double> parts = {};
    /// The ends of a whisker.
    std::optional<std::pair<double, double>> spread = {};
    /// One for each column.
    QStringList cells = {};
    /// The free text after the columns.
    QString note = {};
    /// Plain text.
    QString tooltip = {};
};

struct BarChart {
    /// The columns' titles, then that of the notes.
    QStringList headers;
    std::vector<BarRow> rows = {};
    /// A dashed line through all rows.
    std::optional<double> line = {};
};

/// Horizontal bars of times, each with a row of figures beside it.
class BarPlot : public Plot {
public:
    explicit BarPlot(QWidget* parent = nullptr);

    void set_chart(BarChart chart);
    const BarChart& chart() const { return chart_; }
    /// Asks for a height at which no row touches the next.
    void make_room_for_rows();

protected:
    bool event(QEvent* event) override;

private:
    void rebuild() override;
    void add_bar(const BarRow& row, double position);

    BarChart chart_;
};

}  // namespace warpshop
