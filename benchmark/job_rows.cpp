#include "benchmark/job_rows.h"

#include <QCoreApplication>
#include <QDir>
#include <QElapsedTimer>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QThread>
#include <algorithm>
#include <array>

#include "app/files/load.h"
#include "app/files/save.h"
#include "app/recipe/recipe.h"
#include "benchmark/landscape.h"
#include "gpu/core/error.h"
#include "gpu/cuda/jpeg.h"

namespace warpshop {
namespace {

struct ProcessCost {
    double milliseconds = 0;
    double cpu_milliseconds = 0;
    double peak_bytes = 0;
};

QString megabytes_text(double bytes) { return QString::number(bytes / 1e6, 'f', 0) + " MB"; }

/// Runs programs in a folder of its own.
class JobFolder {
public:
    QString path(const QString& name) const { return folder_.filePath(name); }

    /// Through `time`, since a child of this process would count this process's peak as its own.
    ProcessCost run(const QStringList& command) const {
        QProcess process;
        process.setWorkingDirectory(folder_.path());
        QElapsedTimer clock;
        clock.start();
        process.start("time", QStringList{"-f", "%U %S %M"} + command);
        if (!process.waitForFinished(-1)) throw Error("GNU time cannot be started");
        const double milliseconds = static_cast<double>(clock.nsecsElapsed()) / 1e6;
        const QByteArray said = process.readAllStandardError().trimmed();
        const QByteArrayList figures = said.split('\n').constLast().split(' ');
        if (process.exitCode() != 0 || figures.size() != 3) throw Error(said.toStdString());
        return {milliseconds, (figures[0].toDouble() + figures[1].toDouble()) * 1000, figures[2].toDouble() * 1024};
    }

    ProcessCost run_cli(const QStringList& arguments) const {
        const QString beside = QStandardPaths::findExecutable("warpshop-cli", {QCoreApplication::applicationDirPath()});
        return run(QStringList{beside.isEmpty() ? "warpshop-cli" : beside} + arguments);
    }

private:
    QTemporaryDir folder_;
};

double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

QString photo_of(const Settings& settings, const JobFolder& folder) {
    if (!settings.photo.isEmpty()) return QDir().absoluteFilePath(settings.photo);
    // Enlarged noise is about as hard on JPEG as a photograph.
    save_picture(folder.path("noise.png"), make_noise({342, 228}, 1).view());
    folder.run_cli({"apply", "noise.png", "-o", "photo.jpg", "-f", "resize:width=5472"});
    return folder.path("photo.jpg");
}

void measure_apply(const JobFolder& folder, const QString& photo, const QString& sigma, Report& report) {
    const QString name = "apply gaussian:sigma=" + sigma;
    if (!report.wants(name)) return;
    const auto apply = [&](const QString& input) {
        return folder.run_cli({"apply", input, "-o", "ours.jpg", "--quality", "92", "-f", "gaussian:sigma=" + sigma});
    };
    save_picture(folder.path("tiny.jpg"), make_noise({16, 16}, 1).view());
    const double runtime_bytes = apply("tiny.jpg").peak_bytes;

    constexpr int rounds = 9;
    std::vector<double> ours;
    std::vector<double> theirs;
    double peak_bytes = 0;
    for (int round = 0; round < rounds; ++round) {
        const ProcessCost cost = apply(photo);
        ours.push_back(cost.milliseconds);
        peak_bytes = std::max(peak_bytes, cost.peak_bytes);
        theirs.push_back(
            folder.run({"vips", "gaussblur", photo, "theirs.jpg[Q=92]", sigma, "--min-ampl", "0.011"}).milliseconds);
    }
    report.add({.name = name + ": time over vips",
                .figure = median_of(ours) / median_of(theirs),
                .target = 1,
                .peer = 1,
                .milliseconds = median_of(ours),
                .note = QString("vips %1 ms").arg(median_of(theirs), 0, 'f', 0)});
    const auto rgba_bytes = static_cast<double>(probe_picture(photo).info.pixels() * 4);
    report.add({.name = name + ": memory over picture",
                .figure = (peak_bytes - runtime_bytes) / rgba_bytes,
                .target = 3,
                .note = QString("peak %1, of which the runtime's %2")
                            .arg(megabytes_text(peak_bytes), megabytes_text(runtime_bytes))});
}

/// From an uncompressed file, so that nearly all of the time is the compression's.
void measure_saving(const JobFolder& folder, const QString& photo, const QString& extension,
                    const QString& vips_options, Report& report) {
    const QString name = "save " + extension;
    if (!report.wants(name)) return;
    folder.run_cli({"apply", photo, "-o", "plain.ppm"});
    std::vector<double> ours;
    std::vector<double> theirs;
    for (int round = 0; round < 3; ++round) {
        ours.push_back(folder.run_cli({"apply", "plain.ppm", "-o", "ours." + extension}).milliseconds);
        theirs.push_back(folder.run({"vips", "copy", "plain.ppm", "theirs." + extension + vips_options}).milliseconds);
    }
    const auto size_of = [&](const QString& stem) {
        return static_cast<double>(QFile(folder.path(stem + extension)).size());
    };
    report.add({.name = name + ": time over vips",
                .figure = median_of(ours) / median_of(theirs),
                .target = 0.5,
                .peer = 1,
                .milliseconds = median_of(ours)});
    report.add(
        {.name = name + ": size over vips", .figure = size_of("ours.") / size_of("theirs."), .target = 1.1, .peer = 1});
}

void measure_growth(const JobFolder& folder, const QString& photo, Report& report) {
    if (!report.wants("200 MP")) return;
    const auto apply = [&](const QString& size) {
        folder.run_cli({"apply", photo, "-o", "sized.jpg", "-f", "resize:" + size});
        constexpr int rounds = 3;
        std::array<ProcessCost, rounds> costs;
        for (ProcessCost& cost : costs)
            cost = folder.run_cli({"apply", "sized.jpg", "-o", "ours.jpg", "-f", "gaussian"});
        std::ranges::sort(costs, {}, &ProcessCost::milliseconds);
        return costs[rounds / 2];
    };
    const ProcessCost small = apply("width=5000,height=4000");
    const ProcessCost large = apply("width=16000,height=12500");
    // Ten times the pixels, and a fifth to spare.
    constexpr double most = 12;
    report.add({.name = "200 MP: time over that of 20 MP",
                .figure = large.milliseconds / small.milliseconds,
                .target = most,
                .milliseconds = large.milliseconds});
    report.add({.name = "200 MP: memory over that of 20 MP",
                .figure = large.peak_bytes / small.peak_bytes,
                .target = most,
                .note = megabytes_text(large.peak_bytes) + " and " + megabytes_text(small.peak_bytes)});
}

void measure_landscape(const JobFolder& folder, const QString& photo, Report& report) {
    save_recipe(folder.path("landscape.json"), {.stack = landscape_edit()});
    for (const auto& [size, label] : {std::pair{"width=5472,height=3648", "20"}, {"width=17320,height=11547", "200"}}) {
        const QString name = QString("landscape at %1 MP").arg(label);
        if (!report.wants(name)) continue;
        folder.run_cli({"apply", photo, "-o", "sized.jpg", "-f", QString("resize:") + size});
        const QStringList plain{"apply", "sized.jpg", "-o", "ours.jpg", "--device", "cpu"};
        std::vector<double> times;
        ProcessCost edited;
        ProcessCost converted;
        for (int round = 0; round < 3; ++round) {
            edited = folder.run_cli(plain + QStringList{"--recipe", "landscape.json"});
            converted = folder.run_cli(plain);
            times.push_back(edited.cpu_milliseconds / converted.cpu_milliseconds);
        }
        report.add({.name = name + ": CPU time over no steps",
                    .figure = median_of(times),
                    .target = 5,
                    .milliseconds = edited.cpu_milliseconds});
        report.add({.name = name + ": memory over no steps",
                    .figure = edited.peak_bytes / converted.peak_bytes,
                    .target = 3,
                    .note = megabytes_text(edited.peak_bytes) + " and " + megabytes_text(converted.peak_bytes)});
    }
}

void measure_batch(const JobFolder& folder, const QString& photo, Report& report) {
    if (!report.wants("batch")) return;
    folder.run_cli({"apply", photo, "-o", "6mp.jpg", "-f", "resize:width=3072,height=2048"});
    const auto batch = [&](int count) {
        QStringList arguments{"batch", "--output-dir", "out", "--overwrite", "-f", "levels:gamma=1.2", "-f", "unsharp"};
        for (int index = 0; index < count; ++index) {
            arguments << QString("%1.jpg").arg(index);
            QFile::link("6mp.jpg", folder.path(arguments.back()));
        }
        return folder.run_cli(arguments);
    };
    const ProcessCost few = batch(20);
    const ProcessCost many = batch(200);
    report.add({.name = "batch of 200: memory over that of 20",
                .figure = many.peak_bytes / few.peak_bytes,
                .target = 1.2,
                .note = megabytes_text(many.peak_bytes) + " and " + megabytes_text(few.peak_bytes)});
    const int cores = QThread::idealThreadCount();
    report.add({.name = "batch of 200: idle share of the cores",
                .figure = 1 - many.cpu_milliseconds / (many.milliseconds * cores),
                .target = 0.15,
                .milliseconds = many.milliseconds,
                .note = QString("%1 cores").arg(cores)});
}

void compare_devices(const JobFolder& folder, const QString& steps, double codec_target, const QString& gpu,
                     Report& report) {
    const auto batch = [&](const QStringList& options) {
        return folder
            .run_cli(QStringList{"batch", "in", "--output-dir", "out", "--overwrite"} + steps.split(' ') + options)
            .milliseconds;
    };
    const QString codec_name = steps + ": codec gpu";
    const QString auto_name = steps + ": auto";
    if (!report.wants(codec_name) && !report.wants(auto_name)) return;
    const double on_cpu = batch({"--device", "cpu"});
    const auto add = [&](const QString& name, double milliseconds, double target, double peer, const QString& note) {
        report.add({.name = name,
                    .figure = milliseconds / peer,
                    .target = target,
                    .peer = peer,
                    .milliseconds = milliseconds,
                    .note = note});
    };
    if (report.wants(codec_name))
        add(codec_name, batch({"--device", gpu, "--codec", "gpu"}), codec_target, on_cpu, "over the CPU");
    if (!report.wants(auto_name)) return;
    const double on_gpu = batch({"--device", gpu});
    add(auto_name, batch({}), 1.05, std::min(on_cpu, on_gpu),
        QString("over the better of CPU, %1, and GPU, %2").arg(qRound(on_cpu)).arg(qRound(on_gpu)));
}

}  // namespace

void measure_batches(const Settings& settings, Report& report) {
    const Engine engine({.device = settings.gpu()});
    if (const std::string problem = cuda::nvjpeg_problem(); !problem.empty()) throw Error(problem);
    const JobFolder folder;
    const QString photo = photo_of(settings, folder);
    QDir().mkdir(folder.path("in"));
    report.begin(QString("Batches of 400 and of 2000 on %1 and %2 cores")
                     .arg(engine.backend().name().c_str())
                     .arg(QThread::idealThreadCount()),
                 "ratio", "peer_ms");
    int linked = 0;
    for (const auto& [count, steps, target] :
         {std::tuple{400, "--preset warm-film -f unsharp", 0.25}, {2000, "--preset web-1600", 0.22}}) {
        for (; linked < count; ++linked) QFile::link(photo, folder.path(QString("in/%1.jpg").arg(linked)));
        compare_devices(folder, steps, target, QString("cuda:%1").arg(settings.device.index), report);
    }
}

void measure_job(const Settings& settings, Report& report) {
    const JobFolder folder;
    const QString photo = photo_of(settings, folder);
    report.begin("Whole jobs, with --device auto", "ratio", "vips");
    for (const char* sigma : {"2", "8"}) measure_apply(folder, photo, sigma, report);
    measure_saving(folder, photo, "png", "[filter=up]", report);
    measure_saving(folder, photo, "tif", "[compression=deflate]", report);
    measure_growth(folder, photo, report);
    measure_landscape(folder, photo, report);
    measure_batch(folder, photo, report);
}

}  // namespace warpshop
