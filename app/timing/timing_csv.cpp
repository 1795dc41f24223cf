#include "app/timing/timing_csv.h"

#include "gpu/bench/own_code.h"

#include <QStringList>

namespace warpshop {
namespace {

QString text_cell(QString text) {
    // A spreadsheet would run these as formulas, also after a leading tab or return.
    if (!text.isEmpty() && QStringView(u"=+-@\t\r").contains(text.front())) text.prepend('\'');
    if (std::none_of(text.cbegin(), text.cend(), [](QChar c) { return QStringView(u",\"\r\n").contains(c); })) {
        return text;
    }
    return '"' + text.replace('"', "\"\"") + '"';
}

QString text_cell(std::string_view text) { return text_cell(QString::fromUtf8(text)); }

QString fixed_cell(std::optional<double> value, int decimals) {
    return value ? QString::number(*value, 'f', decimals) : QString();
}

QString count_cell(int64_t count) { return count > 0 ? QString::number(count) : QString(); }

QString yes_or_no(bool answer) { return answer ? "yes" : "no"; }

QStringList parameters_of(const Step& step, const std::string& prefix = {}) {
    QStringList list;
    for (size_t i = 0; i < step.values.size(); ++i) {
        list << QString::fromStdString(prefix + step.filter->parameters[i].id + '=' + format_value(step.values[i]));
    }
    for (const auto& [id, value] : step.tuning) list << QString::fromStdString(id + '=' + std::to_string(value));
    return list;
}

QString parameter_list(const TimingRow& row) {
    if (row.pass.empty()) return parameters_of(row.measurement.step).join(';');
    QStringList list;
    for (const Step& step : row.fused_steps) list += parameters_of(step, step.filter->id + '.');
    return list.join(';');
}

/// The line of the whole step if `part` is null. A launch moves only some of the step's bytes, so it has no rates.
QString csv_line(const TimingRow& row, const LaunchMeasurement* part) {
    const Measurement& whole = row.measurement;
    const Statistics& time = part ? part->time : whole.time;
    const auto rate = [&](std::optional<double> value) { return part ? QString() : fixed_cell(value, 3); };
    const std::shared_ptr<const OwnCode> code = row.pass.empty() ? code_of(whole.step) : nullptr;
    const Clocks clocks = whole.clocks.value_or(Clocks());
    const QStringList cells = {text_cell(row.image),
                               text_cell(row.pass.empty() ? whole.step.filter->id : row.pass),
                               text_cell(parameter_list(row)),
                               text_cell(whole.step.variant),
                               text_cell(whole.device),
                               text_cell(format_name(whole.input.format)),
                               QString::number(whole.input.width),
                               QString::number(whole.input.height),
                               text_cell(cache_name(whole.cache)),
                               QString::number(time.samples),
                               fixed_cell(time.median, 6),
                               fixed_cell(time.minimum, 6),
                               fixed_cell(time.p95, 6),
                               fixed_cell(100 * time.noise, 2),
                               rate(whole.gigabytes_per_second()),
                               rate(whole.times_copy()),
                               whole.max_difference ? QString::number(*whole.max_difference) : QString(),
                               rate(whole.megapixels_per_second()),
                               count_cell(part ? part->launch.threads : whole.step.threads),
                               count_cell(part ? part->launch.blocks : whole.step.blocks),
                               text_cell(status_name(whole.status)),
                               part ? text_cell(part->launch.kernel) : QString(),
                               part ? count_cell(part->launch.registers) : QString(),
                               part && part->launch.registers > 0 ? QString::number(part->launch.shared_bytes) : "",
                               part && part->launch.occupancy > 0 ? fixed_cell(100 * part->launch.occupancy, 1) : "",
                               yes_or_no(whole.input.has_alpha),
                               count_cell(clocks.multiprocessor_mhz),
                               count_cell(clocks.memory_mhz),
                               whole.clocks ? yes_or_no(clocks.throttled) : QString(),
                               part && part->launch.registers > 0 ? QString::number(part->launch.local_bytes) : "",
                               code ? QString::fromStdString("sha256:" + code->version()) : QString()};
    return cells.join(',') + "\r\n";
}

}  // namespace

QByteArray timing_csv(const std::vector<TimingRow>& rows, LaunchRows launch_rows) {
    QString csv =
        "image,filter,parameters,variant,device,format,width,height,cache,samples,median_ms,min_ms,p95_ms,"
        "noise_percent,gigabytes_per_second,times_copy,max_difference,megapixels_per_second,threads,blocks,status,"
        "kernel,registers,shared_bytes,occupancy_percent,alpha,sm_clock_mhz,memory_clock_mhz,throttled,local_bytes,"
        "code\r\n";
    for (const TimingRow& row : rows) {
        csv += csv_line(row, nullptr);
        if (launch_rows == LaunchRows::omit) continue;
        for (const LaunchMeasurement& launch : row.measurement.launches) csv += csv_line(row, &launch);
    }
    return csv.toUtf8();
}

}  // namespace warpshop
