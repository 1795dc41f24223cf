#include "app/cli/bench_report.h"

#include "app/cli/console.h"
#include "app/kernels/nvidia_tools.h"
#include "app/timing/explanation.h"
#include "app/timing/text_table.h"
#include "app/timing/wording.h"
#include "gpu/bench/verdict.h"

namespace warpshop {
namespace {

QString text(std::string_view words) { return QString::fromUtf8(words); }

QStringList time_cells(const Statistics& time) {
    // One digit more than elsewhere, as tuning turns on a percent.
    const auto cell = [](double milliseconds) { return QString::number(milliseconds, 'f', milliseconds < 10 ? 4 : 2); };
    return {QString::number(time.samples), cell(time.median), cell(time.minimum), cell(time.p95),
            QString::number(100 * time.noise, 'f', 1) + '%'};
}

QString launch_shape(const LaunchTiming& launch) {
    if (launch.threads == 0) return {};
    return QStringLiteral("%1 blocks of %2, %3 registers, %4 B shared, %5% occupancy")
        .arg(launch.blocks)
        .arg(launch.threads)
        .arg(launch.registers)
        .arg(launch.shared_bytes)
        .arg(qRound(100 * launch.occupancy));
}

/// Collects the table and the lines under it. A race outside a sweep has an empty `value`.
class Report {
public:
    Report(const QString& parameter, LaunchRows launch_rows)
        : launch_rows_(launch_rows),
          rows_{{parameter, "variant", "on", "cache", "samples", "median_ms", "min_ms", "p95_ms", "noise", "GB/s",
                 "MP/s", "times_copy", "status"}} {}

    void add(const Race& race, const QString& value) {
        const QString where = value.isEmpty() ? QString() : rows_[0][0] + '=' + value + ", ";
        for (const CacheState cache : {CacheState::cold, CacheState::hot}) {
            for (const Measurement* measurement : ranking(race, cache)) add_row(*measurement, value);
            const QString verdict = verdict_text(race, cache);
            if (!verdict.isEmpty()) verdicts_ << where + text(cache_name(cache)) + ": " + verdict;
        }
        for (const SkippedVariant& skipped : race.skipped) {
            remarks_ << (skipped.has_faulted ? "failed " : "skipped ") + text(skipped.variant) + ": " +
                            text(skipped.reason);
        }
        if (was_throttled(race)) remarks_ << where + clocks_text(race);
        if (transfers_.isEmpty()) transfers_ = transfer_text(race);
    }

    QString finish() {
        remarks_.removeDuplicates();
        QStringList lines = verdicts_ + remarks_;
        if (!transfers_.isEmpty()) lines << transfers_;
        const QString table = rows_.size() > 1 ? aligned_table(rows_, QLatin1String("rlllrrrrrrrrll")) : QString();
        return table + lines.join('\n') + (lines.isEmpty() ? "" : "\n");
    }

private:
    void add_row(const Measurement& measurement, const QString& value) {
        const QString variant = value.isEmpty() ? entrant_name(measurement) : text(measurement.step.variant);
        const QString status = text(status_name(measurement.status));
        const std::optional<double> times_copy = measurement.times_copy();
        rows_ << QStringList{value, variant, measurement.processor == Processor::cuda ? "GPU" : "CPU",
                             text(cache_name(measurement.cache))} +
                     time_cells(measurement.time) +
                     QStringList{figure_text(measurement.gigabytes_per_second()),
                                 figure_text(measurement.megapixels_per_second()),
                                 times_copy ? QString::number(*times_copy, 'f', 2) : QString(), status};
        const QString subject = measurement.status == CheckStatus::ok ? text(measurement.step.variant) : variant;
        if (!measurement.remark.empty()) remarks_ << subject + " is " + status + ": " + text(measurement.remark);
        if (launch_rows_ == LaunchRows::omit) return;
        for (const auto& [launch, time] : measurement.launches) {
            rows_ << QStringList{{}, "  " + text(launch.kernel), {}, {}} + time_cells(time) +
                         QStringList{{}, {}, {}, {}, launch_shape(launch)};
        }
    }

    LaunchRows launch_rows_;
    QList<QStringList> rows_;
    QStringList verdicts_;
    QStringList remarks_;
    QString transfers_;
};

}  // namespace

QString race_report(const Race& race, LaunchRows launch_rows) {
    Report report({}, launch_rows);
    report.add(race, {});
    return report.finish();
}

QString replay_report(const std::vector<Record>& records, const Race& race) {
    QList<QStringList> rows{{"variant", "cache", "recorded_ms", "now_ms", "now/recorded", "recorded on"}};
    for (const Record& record : records) {
        for (const Measurement* now : ranking(race, record.cache)) {
            if (text(now->step.variant) != record.variant) continue;
            rows << QStringList{
                record.variant,
                text(cache_name(record.cache)),
                time_cells(record.time)[1],
                time_cells(now->time)[1],
                QString::number(now->time.median / record.time.median, 'f', 2),
                record.device + ", " + picture_text(record.input) + (record.was_throttled ? ", throttled" : "")};
        }
    }
    return rows.size() > 1 ? aligned_table(rows, QLatin1String("llrrrl")) : QString();
}

QString explanation_report(const Race& race, CacheState cache, std::optional<int> profiled_device) {
    const std::vector<const Measurement*> ranked = ranking(race, cache);
    std::vector<std::optional<Counters>> counters(ranked.size());
    try {
        for (size_t index = 0; profiled_device && index < ranked.size(); ++index) {
            const Measurement& entrant = *ranked[index];
            if (entrant.processor == Processor::cuda)
                counters[index] = read_counters({entrant.step, entrant.input, *profiled_device}, interruption());
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        print_warning(QString("no counters were read: ") + error.what());
    }
    QString report;
    for (size_t index = 0; index < ranked.size(); ++index) {
        report += '\n' + (index == 0 ? QString() : compare_speeds(*ranked[0], *ranked[index]) + '\n') +
                  explain(*ranked[index], counters[index]) + '\n';
    }
    return report;
}

QString best_setup_report(const std::vector<const Race*>& races, const std::string& variant) {
    QString report;
    for (const CacheState cache : {CacheState::cold, CacheState::hot}) {
        const QString best = best_setup_text(judge_setups(races, cache, variant));
        if (!best.isEmpty()) report += text(cache_name(cache)) + ": " + best + '\n';
    }
    return report;
}

QString sweep_report(const Sweep& sweep, LaunchRows launch_rows) {
    Report report(text(sweep.parameter), launch_rows);
    for (const SweepPoint& point : sweep.points) report.add(point.race, text(format_value(point.value)));
    return report.finish();
}

}  // namespace warpshop
