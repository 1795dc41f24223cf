#include "app/kernels/nvidia_tools.h"

#include <unistd.h>

#include <QDeadlineTimer>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <csignal>

#include "app/kernels/compiler.h"
#include "app/timing/csv_table.h"
#include "gpu/sandbox/child.h"

namespace warpshop {
namespace {

constexpr std::chrono::seconds tool_patience(120);

const QString duration_metric = "gpu__time_duration.sum";
const QString memory_metric = "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed";
const QString compute_metric = "sm__throughput.avg.pct_of_peak_sustained_elapsed";
const std::array<std::pair<QString, double Counters::*>, 4> summed_metrics{{
    {"smsp__inst_executed.sum", &Counters::instructions},
    {"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", &Counters::load_requests},
    {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", &Counters::load_sectors},
    {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", &Counters::bank_conflicts},
}};

QString toolkit_program(const QString& name) {
    const QStringList folders = qEnvironmentVariable("PATH").split(':', Qt::SkipEmptyParts)
                                << qEnvironmentVariable("CUDA_HOME", "/usr/local/cuda") + "/bin";
    return QStandardPaths::findExecutable(name, folders);
}

QStringList probe_command(const Probe& probe) {
    QStringList words{QString::fromStdString(sandbox::helper_program()),
                      "probe",
                      QString("--size=%1x%2").arg(probe.input.width).arg(probe.input.height),
                      "--format=" + QString::fromUtf8(format_name(probe.input.format)),
                      QString("--device=cuda:%1").arg(probe.device),
                      "--filter=" + QString::fromStdString(format_step(bare(probe.step)))};
    if (probe.input.has_alpha) words << "--alpha";
    for (const Variant& variant : probe.step.filter->variants) {
        if (variant.is_users() && (variant.role != Role::user || variant.id == probe.step.variant)) {
            words << "--load=" + QString::fromStdString(variant.source);
        }
    }
    words.removeDuplicates();
    return words;
}

/// All that the tool and the probe print.
QString run_tool(const QString& program, const QStringList& arguments, const std::stop_token& stop) {
    QProcess tool;
    tool.setProcessChannelMode(QProcess::MergedChannels);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LC_ALL", "C.UTF-8");
    tool.setProcessEnvironment(environment);
    // In a group of their own, so that the probe ends with the tool.
    tool.setChildProcessModifier([] { setpgid(0, 0); });
    tool.start(program, arguments);
    if (!tool.waitForStarted()) throw Error((program + ": " + tool.errorString()).toStdString());
    const QDeadlineTimer deadline(tool_patience);
    while (!tool.waitForFinished(50) && tool.state() != QProcess::NotRunning) {
        if (!stop.stop_requested() && !deadline.hasExpired()) continue;
        kill(-static_cast<pid_t>(tool.processId()), SIGKILL);
        tool.waitForFinished();
        if (stop.stop_requested()) throw Cancelled();
        throw Error(program.toStdString() + " was stopped after two minutes");
    }
    return QString::fromUtf8(tool.readAll());
}

[[noreturn]] void report_tool_failure(const char* tool, const QString& log) {
    throw Error(std::string(tool) + " gave no result: " + log.simplified().right(400).toStdString());
}

}  // namespace

QString sanitizer_program() { return toolkit_program("compute-sanitizer"); }

QString profiler_program() { return toolkit_program("ncu"); }

std::optional<Diagnostic> find_bad_access(const Probe& probe, const std::stop_token& stop) {
    if (sanitizer_program().isEmpty())
        throw Error("compute-sanitizer is not installed; it comes with the CUDA toolkit");
    // The padding keeps an access just beyond one buffer from landing in the next.
    const QStringList options{"--padding", "65536", "--print-limit", "1", "--report-api-errors", "no"};
    return parse_sanitizer_log(run_tool(sanitizer_program(), options + probe_command(probe) << "--awkward", stop));
}

std::optional<Diagnostic> parse_sanitizer_log(const QString& log) {
    static const QRegularExpression fault(
        R"(=+ ((?:Invalid|Misaligned|Illegal|Stack overflow|Trace|Unknown Error)[^\n]*))");
    static const QRegularExpression line(QRegularExpression::escape(user_file_name) + R"(:(\d+))");
    static const QRegularExpression thread(R"(by (thread \S+ in block \S+))");
    const QRegularExpressionMatch found = fault.match(log);
    if (!found.hasMatch()) {
        if (!log.contains("ERROR SUMMARY: 0 errors") || log.contains("warpshop-cli:"))
            report_tool_failure("compute-sanitizer", log);
        return std::nullopt;
    }
    const QRegularExpressionMatch by = thread.match(log, found.capturedEnd());
    return Diagnostic{line.match(log, found.capturedEnd()).captured(1).toInt(),
                      found.captured(1).trimmed() + (by.hasMatch() ? ", by " + by.captured(1) : QString())};
}

Counters read_counters(const Probe& probe, const std::stop_token& stop) {
    if (profiler_program().isEmpty())
        throw Error("Nsight Compute (ncu) is not installed; it comes with the CUDA toolkit");
    QStringList metrics{duration_metric, memory_metric, compute_metric};
    for (const auto& metric : summed_metrics) metrics << metric.first;
    const QStringList options{"--csv",           "--page", "raw",       "--print-units",  "base",
                              "--clock-control", "none",   "--metrics", metrics.join(',')};
    return parse_profiler_log(run_tool(profiler_program(), options + probe_command(probe), stop));
}

Counters parse_profiler_log(const QString& log) {
    if (log.contains("ERR_NVGPUCTRPERM")) {
        throw Error(
            "this system lets only administrators read the GPU's counters; see the driver's option "
            "NVreg_RestrictProfilingToAdminUsers");
    }
    Counters counters;
    double duration = 0;
    const qsizetype table = log.indexOf("\"ID\",");
    // The row of units has no numbers, and so adds nothing.
    for (const CsvRow& launch : table < 0 ? std::vector<CsvRow>() : parse_csv(log.mid(table))) {
        const auto number = [&](const QString& metric) { return launch.value(metric).remove(',').toDouble(); };
        duration += number(duration_metric);
        counters.memory_busy += number(memory_metric) * number(duration_metric) / 100;
        counters.compute_busy += number(compute_metric) * number(duration_metric) / 100;
        for (const auto& [metric, sum] : summed_metrics) counters.*sum += number(metric);
    }
    if (duration <= 0) report_tool_failure("Nsight Compute", log);
    counters.memory_busy /= duration;
    counters.compute_busy /= duration;
    return counters;
}

}  // namespace warpshop
