#include "ui/lab/lab_charts.h"

#include <QCoreApplication>

#include "app/timing/wording.h"
#include "gpu/bench/verdict.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

class LabCharts {
    Q_DECLARE_TR_FUNCTIONS(LabCharts)
};

QString local_time(double milliseconds) { return time_text(milliseconds, QLocale()); }

QString local_figure(double value) { return figure_text(value, QLocale()); }

QString shared_memory_text(const LaunchTiming& launch) {
    return QLocale().formattedDataSize(static_cast<qint64>(launch.shared_bytes), 1).replace("bytes", "B");
}

/// A variant keeps its colour from one plot to the next.
QColor variant_color(const Step& step) {
    return series_color(&find_variant(*step.filter, step.variant) - step.filter->variants.data());
}

QString copy_name(const Measurement& measurement) {
    return measurement.processor == Processor::cuda ? LabCharts::tr("device copy") : LabCharts::tr("memory copy");
}

QString race_note(const Measurement& measurement) {
    const QString remark = QString::fromStdString(measurement.remark);
    if (measurement.status == CheckStatus::wrong) return LabCharts::tr("Wrong result: %1").arg(remark);
    if (measurement.status == CheckStatus::unchecked) return LabCharts::tr("Not checked: %1").arg(remark);
    if (measurement.processor == Processor::cpu) return LabCharts::tr("CPU wall time, against a copy on the CPU");
    QStringList kernels;
    for (const KernelTotal& kernel : kernel_totals(measurement)) {
        kernels << kernel_text(kernel);
        if (kernel.launch.registers == 0) continue;
        kernels.back() += LabCharts::tr(", %1 reg, %2, %3%")
                              .arg(kernel.launch.registers)
                              .arg(shared_memory_text(kernel.launch))
                              .arg(qRound(100 * kernel.launch.occupancy));
    }
    return kernels.join(";  ");
}

BarRow race_row(const Measurement& measurement) {
    const Statistics& time = measurement.time;
    const Variant& variant = find_variant(*measurement.step.filter, measurement.step.variant);
    const QString spread = LabCharts::tr("Median %1, minimum %2, p95 %3, of %n run(s).", nullptr, time.samples)
                               .arg(local_time(time.median), local_time(time.minimum), local_time(time.p95));
    const QString details = measurement.status == CheckStatus::ok
                                ? launches_tooltip(measurement) + '\n' + QString::fromStdString(measurement.remark)
                                : race_note(measurement);
    return {
        .label = entrant_name(measurement),
        .color = measurement.status == CheckStatus::wrong ? theme::problem : variant_color(measurement.step),
        .parts = {time.median},
        .spread = std::pair(time.minimum, time.p95),
        .cells = {local_time(time.median),
                  time.samples > 1 ? QLocale().toString(100 * time.noise, 'f', 1) + '%' : QString(),
                  local_figure(measurement.times_copy().value_or(0)), local_figure(measurement.gigabytes_per_second()),
                  local_figure(measurement.megapixels_per_second())},
        .note = race_note(measurement),
        .tooltip = QString::fromStdString(variant.help) + '\n' + spread + '\n' + details.trimmed()};
}

/// The one whose copy the others are seen against: on the GPU if any is.
const Measurement* first_in(const Race& race, CacheState cache) {
    const auto found = std::find_if(race.measurements.begin(), race.measurements.end(),
                                    [&](const Measurement& measurement) { return measurement.cache == cache; });
    return found == race.measurements.end() ? nullptr : &*found;
}

double last_time(const Curve& curve) {
    const auto last = std::find_if(curve.points.rbegin(), curve.points.rend(),
                                   [](const QPointF& point) { return !qIsNaN(point.y()); });
    return last == curve.points.rend() ? 0 : last->y();
}

}  // namespace

std::vector<KernelTotal> kernel_totals(const Measurement& measurement) {
    std::vector<KernelTotal> totals;
    for (const LaunchMeasurement& part : measurement.launches) {
        auto total = std::find_if(totals.begin(), totals.end(),
                                  [&](const KernelTotal& other) { return other.launch.kernel == part.launch.kernel; });
        if (total == totals.end()) total = totals.insert(total, {part.launch});
        ++total->count;
        total->milliseconds += part.time.median;
    }
    return totals;
}

QString kernel_text(const KernelTotal& kernel) {
    const QString times = kernel.count > 1 ? QStringLiteral(" (%1×)").arg(kernel.count) : QString();
    return QString::fromStdString(kernel.launch.kernel) + times + ' ' + local_time(kernel.milliseconds);
}

QString launches_tooltip(const Measurement& measurement) {
    QStringList lines;
    for (const KernelTotal& kernel : kernel_totals(measurement)) {
        lines << kernel_text(kernel);
        if (kernel.launch.threads == 0) continue;
        lines.back() += LabCharts::tr(": %1 blocks of %2 threads, %3 registers, %4 of shared memory, %5% occupancy")
                            .arg(kernel.launch.blocks)
                            .arg(kernel.launch.threads)
                            .arg(kernel.launch.registers)
                            .arg(shared_memory_text(kernel.launch))
                            .arg(qRound(100 * kernel.launch.occupancy));
    }
    return lines.join('\n');
}

BarChart race_chart(const Race& race, CacheState cache) {
    const Measurement* first = first_in(race, cache);
    const bool has_launches = first != nullptr && first->processor == Processor::cuda;
    BarChart chart{{LabCharts::tr("Median"), LabCharts::tr("Noise"), LabCharts::tr("× copy"), LabCharts::tr("GB/s"),
                    LabCharts::tr("MP/s"),
                    has_launches ? LabCharts::tr("Launches: time, registers, shared memory, occupancy") : QString()}};
    if (first != nullptr) {
        Measurement copy = *first;
        copy.time.median = first->copy_milliseconds;
        chart.line = copy.time.median;
        chart.rows.push_back(
            {.label = copy_name(copy),
             .color = theme::line,
             .parts = {copy.time.median},
             .cells = {local_time(copy.time.median), {}, local_figure(1), local_figure(copy.gigabytes_per_second())},
             .note = LabCharts::tr("The same memory traffic, and no arithmetic")});
    }
    for (const Measurement* measurement : ranking(race, cache)) chart.rows.push_back(race_row(*measurement));
    for (const SkippedVariant& skipped : race.skipped) {
        const QString note = (skipped.has_faulted ? LabCharts::tr("Failed: %1") : LabCharts::tr("Skipped: %1"))
                                 .arg(QString::fromStdString(skipped.reason));
        chart.rows.push_back({.label = QString::fromStdString(skipped.variant), .note = note, .tooltip = note});
    }
    return chart;
}

CurveChart sweep_chart(const Sweep& sweep, CacheState cache) {
    CurveChart chart{QString::fromStdString(sweep.parameter)};
    Curve copy{.name = {}, .color = theme::muted, .style = Qt::DashLine};
    QList<QPointF> gaps;
    for (const SweepPoint& point : sweep.points) gaps << QPointF(std::get<double>(point.value), qQNaN());
    std::vector<std::string> variants;
    for (qsizetype index = 0; index < gaps.size(); ++index) {
        const Race& race = sweep.points[index].race;
        if (const Measurement* first = first_in(race, cache)) {
            copy.name = copy_name(*first);
            copy.points << QPointF(gaps[index].x(), first->copy_milliseconds);
        }
        for (const Measurement* measurement : ranking(race, cache)) {
            const std::string& id = measurement->step.variant;
            const auto place = std::find(variants.begin(), variants.end(), id) - variants.begin();
            if (place == std::ssize(variants)) {
                variants.push_back(id);
                const QString name = QString::fromStdString(id);
                chart.curves.push_back({is_outdated(*measurement) ? LabCharts::tr("%1 (old code)").arg(name) : name,
                                        variant_color(measurement->step), Qt::SolidLine, gaps});
            }
            Curve& curve = chart.curves[place];
            if (measurement->status == CheckStatus::wrong) {
                curve.name = LabCharts::tr("%1 (wrong)").arg(QString::fromStdString(id));
                curve.color = theme::problem;
            } else {
                curve.points[index].setY(measurement->time.median);
            }
        }
    }
    // The legend then runs from slow to fast, as the ends of the curves beside it do.
    std::ranges::stable_sort(chart.curves, std::greater(), last_time);
    if (!copy.points.isEmpty()) chart.curves.push_back(copy);
    return chart;
}

QString sweep_verdict(const Sweep& sweep, CacheState cache) {
    struct Stretch {
        std::string winner;
        double first;
        double last;
    };
    std::vector<Stretch> stretches;
    for (const SweepPoint& point : sweep.points) {
        const Verdict verdict = judge(point.race, cache);
        if (verdict.runner_up == nullptr) continue;
        const std::string winner = verdict.is_clear ? verdict.fastest->step.variant : std::string();
        const double value = std::get<double>(point.value);
        if (stretches.empty() || stretches.back().winner != winner) stretches.push_back({winner, value, value});
        stretches.back().last = value;
    }
    QStringList parts;
    for (const auto& [winner, first, last] : stretches) {
        const QString who = winner.empty() ? LabCharts::tr("no clear difference")
                                           : LabCharts::tr("%1 wins").arg(QString::fromStdString(winner));
        parts << (first == last ? LabCharts::tr("%1 at %L2").arg(who).arg(first)
                                : LabCharts::tr("%1 from %L2 to %L3").arg(who).arg(first).arg(last));
    }
    return parts.join("; ");
}

}  // namespace warpshop
