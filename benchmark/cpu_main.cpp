#include <tbb/task_arena.h>

#include <QCoreApplication>

#include "benchmark/opencv_peer.h"
#include "benchmark/sections.h"
#include "gpu/bench/baseline.h"
#include "gpu/bench/rig.h"
#include "gpu/bench/stopwatch.h"
#include "gpu/core/compare.h"
#include "gpu/cpu/backend.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

struct CpuTarget {
    const char* step;
    PixelFormat format;
    /// Of OpenCV's time.
    double most;
};

constexpr auto cpu_targets = std::to_array<CpuTarget>({{"box:radius=14", PixelFormat::rgba8, 0.5},
                                                       {"sobel", PixelFormat::gray8, 0.5},
                                                       {"rotate:angle=30", PixelFormat::rgba8, 0.5},
                                                       {"gaussian:sigma=2", PixelFormat::rgba8, 1},
                                                       {"gaussian:sigma=8", PixelFormat::rgba8, 1},
                                                       {"median:radius=1", PixelFormat::rgba8, 1},
                                                       {"median:radius=2", PixelFormat::rgba8, 1},
                                                       {"resize:width=3000", PixelFormat::rgba8, 1},
                                                       {"resize:width=8000,filter=bilinear", PixelFormat::rgba8, 1},
                                                       {"resize:width=8000", PixelFormat::rgba8, 1}});

Row race_opencv(const QString& name, const CpuTarget& target) {
    constexpr double seconds = 1.5;
    const Step step = parse_step(target.step);
    const Entrant ours{&find_variant(*step.filter, "cpu"), with_variant(step, "cpu")};
    const Image picture = make_noise({6000, 4000, target.format}, 1);
    const auto backend = cpu::open_backend();
    Rig rig(*backend, picture.view());
    rig.prepare(output_info(step, picture.info()));
    const std::function<void()> peer = opencv_job(step, rig.input(), rig.output());

    // How far OpenCV's picture is from ours shows whether the two did the same job.
    Baseline baseline;
    baseline.compute(picture.view(), step, {});
    peer();
    const double apart = baseline.check(ours, rig.output()).max_difference.value_or(0);

    const Contender opencv{backend.get(), [&] { return Timing{Processor::cpu, milliseconds_of(peer)}; }};
    const auto runs = sample_in_turns({rig.contender(ours, {}), opencv, rig.copy()}, CacheState::cold, seconds, {});
    const double our_time = summarize_totals(runs[0]).median;
    const double peer_time = summarize_totals(runs[1]).median;
    return {.name = name,
            .figure = our_time / peer_time,
            .target = target.most,
            .peer = peer_time,
            .milliseconds = our_time,
            .copy_milliseconds = summarize_totals(runs[2]).median,
            .note = QStringLiteral("(largest difference %1)").arg(apart),
            .fault = QString::fromStdString(baseline.fault())};
}

/// The time of one `cpu` variant over that of another, which take turns.
Row race_steps(const QString& name, const QString& step, const char* peer, const ImageInfo& info, double target) {
    const Image picture = make_noise(info, 1);
    const auto backend = cpu::open_backend();
    Rig rig(*backend, picture.view());
    rig.prepare(picture.info());
    const auto on_cpu = [](const Step& plain) {
        return Entrant{&find_variant(*plain.filter, "cpu"), with_variant(plain, "cpu")};
    };
    const Entrant ours = on_cpu(parse_step(step.toStdString()));
    const Entrant other = on_cpu(parse_step(peer));
    const auto runs = sample_in_turns({rig.contender(ours, {}), rig.contender(other, {})}, CacheState::cold, 1.5, {});
    const double our_time = summarize_totals(runs[0]).median;
    const double peer_time = summarize_totals(runs[1]).median;
    return {
        .name = name, .figure = our_time / peer_time, .target = target, .peer = peer_time, .milliseconds = our_time};
}

void measure_cpu(const Settings& settings, Report& report) {
    report.begin(QStringLiteral("Time over that of OpenCV %1 at 6000x4000, on %2 threads")
                     .arg(opencv_version().c_str())
                     .arg(tbb::this_task_arena::max_concurrency()),
                 "cpu", "cv_ms");
    for (const CpuTarget& target : cpu_targets) {
        const QString name = QString(target.step) + ' ' + std::string(format_name(target.format)).c_str();
        if (report.wants(name)) report.add(race_opencv(name, target));
    }
    report.begin("Time over that of invert, on rgba32f", "cpu", "inv_ms");
    const std::vector<std::pair<const char*, double>> targets{{"exposure:stops=0.7", 4},
                                                              {"levels:black=0.1,gamma=1.4", 4},
                                                              {"curves:points=0/0 0.25/0.2 0.75/0.85 1/1", 4},
                                                              {"color:hue=20", 4},
                                                              {"color:vibrance=0.5", 4},
                                                              {"flip", 4},
                                                              {"pixelate", 4},
                                                              {"vignette", 2},
                                                              {"tone:shadows=0.6", 6},
                                                              {"denoise", 25}};
    for (const auto& [step, target] : targets) {
        if (report.wants(step))
            report.add(race_steps(step, step, "invert", {6000, 4000, PixelFormat::rgba32f}, target));
    }
    report.begin("Time over that of gaussian:sigma=8", "cpu", "peer_ms");
    for (const PixelFormat format :
         {PixelFormat::gray8, PixelFormat::rgba8, PixelFormat::rgba16, PixelFormat::rgba32f}) {
        const ImageInfo info{6000, 4000, format};
        for (const double sigma : settings.points(8.1, 200, 2)) {
            const QString step = QString("gaussian:sigma=%1").arg(sigma);
            const QString name = step + ' ' + kind_text(info);
            if (report.wants(name)) report.add(race_steps(name, step, "gaussian:sigma=8", info, 2));
        }
    }
}

}  // namespace
}  // namespace warpshop

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return warpshop::run_sections({{"cpu", warpshop::measure_cpu}});
}
