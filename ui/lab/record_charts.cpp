#include "ui/lab/record_charts.h"

#include "app/timing/wording.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

QString origin_of(const Record& record) {
    QStringList facts{record.device, picture_text(record.input)};
    if (record.threads > 0) facts << QObject::tr("%1 threads").arg(record.threads);
    if (record.was_throttled) facts << QObject::tr("throttled");
    if (record.is_wrong) facts << QObject::tr("wrong result");
    return facts.join(", ");
}

}  // namespace

void add_records(BarChart& chart, const std::vector<Record>& records, const Step& step, CacheState cache) {
    for (const Record& record : records) {
        if (record.cache != cache || !record.measures(step)) continue;
        const auto own = std::ranges::find(chart.rows, record.variant, &BarRow::label);
        const bool has_own = own != chart.rows.end();
        const QString note = QObject::tr("Imported: %1").arg(origin_of(record));
        const BarRow row{.label = QObject::tr("%1 (imported)").arg(record.variant),
                         .color = has_own && own->color.isValid() ? own->color.darker(170) : theme::disabled,
                         .parts = {record.time.median},
                         .spread = record.time.minimum > 0
                                       ? std::optional(std::pair(record.time.minimum, record.time.p95))
                                       : std::nullopt,
                         .cells = {time_text(record.time.median, QLocale()),
                                   {},
                                   record.times_copy ? figure_text(*record.times_copy, QLocale()) : QString()},
                         .note = note,
                         .tooltip = note};
        chart.rows.insert(has_own ? own + 1 : own, row);
    }
}

void add_records(CurveChart& chart, const std::vector<Record>& records, const Step& step, const std::string& parameter,
                 CacheState cache) {
    std::map<std::pair<QString, QString>, std::map<double, double>> series;
    for (const Record& record : records) {
        const std::optional<double> x = record.value_of(parameter);
        if (!x || record.cache != cache || record.is_wrong || !record.measures(step, parameter)) continue;
        series[{record.variant, record.device + ", " + picture_text(record.input)}][*x] = record.time.median;
    }
    for (const auto& [key, times] : series) {
        const auto own = std::ranges::find(chart.curves, key.first, &Curve::name);
        Curve curve{QStringLiteral("%1 (%2)").arg(key.first, key.second),
                    own == chart.curves.end() ? theme::muted : own->color, Qt::DotLine};
        for (const auto& [x, time] : times) curve.points << QPointF(x, time);
        chart.curves.push_back(curve);
    }
}

}  // namespace warpshop
