#include "app/kernels/nvidia_tools.h"

#include <unistd.h>

#include <QDeadlineTimer>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <csignal>
#include <future>

#include "app/files/atomic_file.h"
#include "app/kernels/compiler.h"
#include "app/kernels/user_code.h"
#include "app/timing/csv_table.h"
#include "gpu/bench/trials.h"
#include "gpu/sandbox/child.h"

namespace warpshop {
namespace {

constexpr std::chrono::seconds tool_patience(120);

const QString duration_metric = "gpu__time_duration.sum";
/// Percentages, which are averaged over the launches' time.
const std::array<std::pair<QString, double Counters::*>, 5> averaged_metrics{{
    {"dram__throughput.avg.pct_of_peak_sustained_elapsed", &Counters::memory_busy},
    {"lts__throughput.avg.pct_of_peak_sustained_elapsed", &Counters::l2_busy},
    {"l1tex__throughput.avg.pct_of_peak_sustained_elapsed", &Counters::l1_busy},
    {"sm__throughput.avg.pct_of_peak_sustained_elapsed", &Counters::compute_busy},
    {"sm__warps_active.avg.pct_of_peak_sustained_active", &Counters::occupancy},
}};
/// The ideals come from each instruction's own addresses, so what exceeds them is the code's doing.
const std::array<std::pair<QString, double Counters::*>, 7> summed_metrics{{
    {"sm__cycles_elapsed.sum", &Counters::cycles},
    {"smsp__inst_executed.sum", &Counters::instructions},
    {"smsp__thread_inst_executed.sum", &Counters::thread_instructions},
    {"memory_l2_theoretical_sectors_global", &Counters::sectors},
    {"memory_l2_theoretical_sectors_global_ideal", &Counters::ideal_sectors},
    {"memory_l1_wavefronts_shared", &Counters::wavefronts},
    {"memory_l1_wavefronts_shared_ideal", &Counters::ideal_wavefronts},
}};

QString toolkit_program(const QString& name) {
    const QStringList folders = qEnvironmentVariable("PATH").split(':', Qt::SkipEmptyParts)
                                << qEnvironmentVariable("CUDA_HOME", "/usr/local/cuda") + "/bin";
    return QStandardPaths::findExecutable(name, folders);
}

/// The file on disk may have changed since the step's version of it, so the probe is given a copy of that.
QStringList probe_command(const Probe& probe, const QTemporaryDir& folder) {
    if (probe.step.capture.sensor() != nullptr) throw Error("the tool runs the step on noise, which is no RAW");
    Step step = bare(probe.step);
    QStringList words{QString::fromStdString(sandbox::helper_program()), "probe",
                      QString("--size=%1x%2").arg(probe.input.width).arg(probe.input.height),
                      "--format=" + QString::fromUtf8(format_name(probe.input.format)),
                      QString("--device=cuda:%1").arg(probe.device)};
    if (probe.input.has_alpha) words << "--alpha";
    for (const Variant& variant : probe.step.filter->variants) {
        const bool is_probed = variant.role == Role::user && variant.id == probe.step.variant;
        const UserCodePointer code = user_code_of(variant);
        if (!code || (!is_probed && variant.role != Role::cpu)) continue;
        if (is_probed) step.variant = code->file().id;
        const QString copy = folder.filePath(is_probed ? "variant.cu" : "filter.cu");
        write_atomically(copy, code->file().text.toUtf8());
        words << "--load=" + copy;
    }
    return words << "--filter=" + QString::fromStdString(format_step(step));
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

QString run_probe_under(const QString& program, const QStringList& options, const Probe& probe,
                        const QStringList& probes_options, const std::stop_token& stop) {
    const QTemporaryDir folder;
    if (!folder.isValid()) throw Error("cannot make a temporary folder: " + folder.errorString().toStdString());
    return run_tool(program, options + probe_command(probe, folder) + probes_options, stop);
}

[[noreturn]] void report_tool_failure(const char* tool, const QString& log) {
    throw Error(std::string(tool) + " gave no result: " + log.simplified().right(400).toStdString());
}

}  // namespace

QString sanitizer_program() { return toolkit_program("compute-sanitizer"); }

QString profiler_program() { return toolkit_program("ncu"); }

QString Finding::sentence() const {
    QStringList places;
    for (const int line : lines) places << QString::number(line);
    const QString lead = lines.size() == 1 ? " on line " : " on lines ";
    return "compute-sanitizer finds" + (lines.empty() ? QString() : lead + places.join(" and ")) + ": " + message;
}

std::optional<Finding> find_fault(const Probe& probe, const std::stop_token& stop) {
    if (sanitizer_program().isEmpty())
        throw Error("compute-sanitizer is not installed; it comes with the CUDA toolkit");
    const auto sanitize = [&](const QStringList& options, const Probe& subject, const QStringList& trials) {
        return parse_sanitizer_log(
            run_probe_under(sanitizer_program(), options + QStringList{"--print-limit", "1"}, subject, trials, stop));
    };
    // Racecheck takes seconds over a few thousand pixels.
    const std::vector<Trial> small = watched_trials(probe.step, probe.input);
    std::future<std::optional<Finding>> race = std::async(std::launch::async, [&]() -> std::optional<Finding> {
        if (small.empty()) return std::nullopt;
        return sanitize({"--tool", "racecheck", "--racecheck-detect-level", "error"},
                        {small[0].step, small[0].input, probe.device}, {});
    });
    // The padding keeps an access just beyond one buffer from landing in the next.
    const std::optional<Finding> access =
        sanitize({"--padding", "65536", "--report-api-errors", "no"}, probe, {"--trials"});
    return access ? access : race.get();
}

std::optional<Finding> parse_sanitizer_log(const QString& log) {
    static const QRegularExpression access(
        R"(=+ ((?:Invalid|Misaligned|Illegal|Stack overflow|Trace|Unknown Error)[^\n]*))");
    static const QRegularExpression race(
        R"(=+ Error: Race reported between (\w+) access[^\n]*\n=+\s+and (\w+) access[^\n]*)");
    static const QRegularExpression line(QRegularExpression::escape(user_file_name) + R"(:(\d+))");
    static const QRegularExpression thread(R"(by (thread \S+ in block \S+))");
    if (const QRegularExpressionMatch found = race.match(log); found.hasMatch()) {
        Finding finding{"a race between a " + found.captured(1).toLower() + " and a " + found.captured(2).toLower() +
                        " of shared memory"};
        for (const QRegularExpressionMatch& place : line.globalMatch(found.captured()))
            finding.lines.push_back(place.captured(1).toInt());
        return finding;
    }
    const QRegularExpressionMatch found = access.match(log);
    if (!found.hasMatch()) {
        static const QRegularExpression clean(R"(SUMMARY: (0 errors|\d+ hazards? displayed \(0 errors))");
        if (!log.contains(clean) || log.contains("warpshop-cli:")) report_tool_failure("compute-sanitizer", log);
        return std::nullopt;
    }
    const QRegularExpressionMatch by = thread.match(log, found.capturedEnd());
    Finding finding{found.captured(1).trimmed() + (by.hasMatch() ? ", by " + by.captured(1) : QString())};
    if (const QRegularExpressionMatch place = line.match(log, found.capturedEnd()); place.hasMatch())
        finding.lines.push_back(place.captured(1).toInt());
    return finding;
}

QString disassemble(const std::string& cubin, const std::stop_token& stop) {
    if (!cubin.starts_with("\177ELF"))
        throw Error("the toolkit is older than this card, whose driver compiles the PTX");
    const QString program = toolkit_program("nvdisasm");
    if (program.isEmpty()) throw Error("nvdisasm is not installed; it comes with the CUDA toolkit");
    const QTemporaryDir folder;
    if (!folder.isValid()) throw Error("cannot make a temporary folder: " + folder.errorString().toStdString());
    write_atomically(folder.filePath("kernel.cubin"), QByteArray::fromStdString(cubin));
    // The lines are noted under a folder that the compiler made up.
    return run_tool(program, {"--print-code", "--print-line-info", folder.filePath("kernel.cubin")}, stop)
        .replace(QRegularExpression(R"(File "[^"]*/)"), "File \"");
}

Counters read_counters(const Probe& probe, const std::stop_token& stop) {
    if (profiler_program().isEmpty())
        throw Error("Nsight Compute (ncu) is not installed; it comes with the CUDA toolkit");
    QStringList metrics{duration_metric};
    for (const auto& metric : averaged_metrics) metrics << metric.first;
    for (const auto& metric : summed_metrics) metrics << metric.first;
    const QStringList options{"--csv",           "--page", "raw",       "--print-units",  "base",
                              "--clock-control", "none",   "--metrics", metrics.join(',')};
    return parse_profiler_log(run_probe_under(profiler_program(), options, probe, {}, stop));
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
        const auto number = [&](const QString& metric) {
            return launch.value(metric).remove(',').section(' ', 0, 0).toDouble();
        };
        duration += number(duration_metric);
        for (const auto& [metric, sum] : averaged_metrics)
            counters.*sum += number(metric) / 100 * number(duration_metric);
        for (const auto& [metric, sum] : summed_metrics) counters.*sum += number(metric);
    }
    if (duration <= 0) report_tool_failure("Nsight Compute", log);
    for (const auto& metric : averaged_metrics) counters.*metric.second /= duration;
    return counters;
}

}  // namespace warpshop
