#pragma once

#include <QRegularExpression>
#include <QStringList>
#include <optional>
#include <vector>
#include "gpu/core/image.h"

namespace warpshop {

/// A measured figure beside its target. Less is better.
struct Row {
    QString name;
    double figure = 0;
    /// The most that the figure may be.
    double target = 0;
    /// The peer's figure, in the same unit.
    std::optional<double> peer = {};
    /// The time behind the figure, and that of a plain copy in the same run.
    std::optional<double> milliseconds = {};
    std::optional<double> copy_milliseconds = {};
    QString note = {};
    /// Why the figure does not count, such as a wrong result.
    QString fault = {};

    bool holds() const { return fault.isEmpty() && figure <= target; }
};

/// Such as `rgba8 alpha`.
QString kind_text(const ImageInfo& info);

/// Prints rows as they are measured.
class Report {
public:
    Report(QRegularExpression wanted_rows, bool misses_only)
        : wanted_rows_(std::move(wanted_rows)), misses_only_(misses_only) {}

    /// Ask before measuring a row.
    bool wants(const QString& name) const { return wanted_rows_.match(name).hasMatch(); }
    /// Starts a table. The title says what the figures are; the other two name their columns.
    void begin(const QString& title, const QString& figure, const QString& peer);
    void add(const Row& row);
    const std::vector<Row>& rows() const { return rows_; }

private:
    QRegularExpression wanted_rows_;
    bool misses_only_;
    /// Printed before the table's first row.
    QString heading_;
    std::vector<Row> rows_;
};

}  // namespace warpshop
