#include "benchmark/gpu_rows.h"

#include "app/files/atomic_file.h"
#include "benchmark/chart.h"
#include "benchmark/kernel_bench.h"
#include "gpu/bench/verdict.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

constexpr int large_side = 8192;
constexpr ImageInfo large_rgba{large_side, large_side, PixelFormat::rgba8};
constexpr ImageInfo large_gray{large_side, large_side, PixelFormat::gray8};
/// Away from the table's formats, size and angle, a kernel may take this many times its target.
constexpr double cliff_allowance = 2;

struct Target {
    const char* step;
    /// In device copies.
    double most;
    bool is_gray = false;
};

constexpr Target sobel_gray{"sobel", 1.15, true};
constexpr Target sobel_color{"sobel", 1.25};
constexpr Target box_smallest{"box:radius=1", 1.5};
constexpr Target box_usual{"box:radius=14", 2};
constexpr Target box_wide{"box:radius=64", 2};
constexpr Target box_widest{"box:radius=1000", 4};
constexpr Target rotate_bilinear{"rotate:angle=30", 1.3};
constexpr Target rotate_bicubic{"rotate:angle=30,interpolation=bicubic", 2.7};

/// The point filters get values that change the picture, so that no kernel can pass for a copy.
constexpr auto targets = std::to_array<Target>({sobel_gray,
                                                sobel_color,
                                                box_smallest,
                                                {"box:radius=4", 2},
                                                box_usual,
                                                box_wide,
                                                box_widest,
                                                rotate_bilinear,
                                                rotate_bicubic,
                                                {"grayscale", 1.05},
                                                {"channels:blue=off", 1.05},
                                                {"gain:scale=1.5", 1.05},
                                                {"levels:black=0.1,white=0.9,gamma=1.2", 1.05},
                                                {"invert", 1.05},
                                                {"gaussian:sigma=2", 2.5},
                                                {"gaussian:sigma=8", 7},
                                                {"median:radius=1", 2},
                                                {"median:radius=2", 8},
                                                {"bilateral", 18},
                                                {"resize:width=4096", 3.5}});

QString row_name(const QString& step, const ImageInfo& info) {
    const QString name = QString(step).replace("interpolation=", "") + ' ' + kind_text(info);
    return info.width == large_side ? name : name + QStringLiteral(" %1x%2").arg(info.width).arg(info.height);
}

void add_tuned_row(KernelBench& bench, Report& report, const QString& step, const ImageInfo& info, double target,
                   Rivals rivals) {
    const QString name = row_name(step, info);
    if (report.wants(name))
        report.add(tuned_row(name, target, bench.race(parse_step(step.toStdString()), info, rivals)));
}

}  // namespace

void measure_table(const Settings& settings, Report& report) {
    KernelBench bench(settings);
    report.begin("Time in device copies at 8192x8192, on " + bench.device(), "tuned", "npp");
    for (const Target& target : targets) {
        add_tuned_row(bench, report, target.step, target.is_gray ? large_gray : large_rgba, target.most, Rivals::npp);
    }
    if (!settings.chart.isEmpty()) write_atomically(settings.chart, chart_svg(report.rows(), bench.device()));
}

void measure_cliffs(const Settings& settings, Report& report) {
    constexpr auto pictures = std::to_array<ImageInfo>({large_gray,
                                                        {large_side, large_side, PixelFormat::gray16},
                                                        {large_side, large_side, PixelFormat::gray32f},
                                                        {large_side, large_side, PixelFormat::rgba16},
                                                        {large_side, large_side, PixelFormat::rgba32f},
                                                        {large_side, large_side, PixelFormat::rgba8, true},
                                                        {large_side, large_side, PixelFormat::rgba16, true},
                                                        {6001, 3999, PixelFormat::gray8},
                                                        {6001, 3999, PixelFormat::rgba8}});
    KernelBench bench(settings);
    report.begin("Time in device copies in other formats and sizes, on " + bench.device(), "tuned", "npp");
    for (const ImageInfo& info : pictures) {
        for (const Target& target : {info.is_gray() ? sobel_gray : sobel_color, box_smallest, box_usual, box_wide,
                                     box_widest, rotate_bilinear, rotate_bicubic}) {
            add_tuned_row(bench, report, target.step, info, cliff_allowance * target.most, Rivals::none);
        }
    }
}

void measure_angles(const Settings& settings, Report& report) {
    KernelBench bench(settings);
    report.begin("Time in device copies at other angles, on " + bench.device(), "tuned", "npp");
    for (const int angle : {0, 1, 10, 45, 60, 80, 89, 90, 100, 135, 179, 180, 225, 270, 315}) {
        add_tuned_row(bench, report, QStringLiteral("rotate:angle=%1").arg(angle), large_rgba,
                      cliff_allowance * rotate_bilinear.most, Rivals::none);
    }
    for (const int angle : {1, 45, 89, 135}) {
        add_tuned_row(bench, report, QStringLiteral("rotate:angle=%1,interpolation=bicubic").arg(angle), large_rgba,
                      cliff_allowance * rotate_bicubic.most, Rivals::none);
    }
}

void measure_fastest(const Settings& settings, Report& report) {
    KernelBench bench(settings);
    report.begin("Time over that of the fastest other kernel, on " + bench.device(), "tuned", "other");
    for (const Target& target : targets) {
        const ImageInfo info{1920, 1080, target.is_gray ? PixelFormat::gray8 : PixelFormat::rgba8};
        const QString name = row_name(target.step, info);
        if (!report.wants(name)) continue;
        const Race race = bench.race(parse_step(target.step), info, Rivals::all);
        const Measurement* tuned = find_measurement(race, "tuned");
        std::vector<const Measurement*> others = ranking(race, CacheState::cold);
        std::erase_if(others, [&](const Measurement* one) { return one == tuned || one->status != CheckStatus::ok; });
        Row row = tuned_row(name, 1, race);
        if (tuned != nullptr && !others.empty()) {
            const Measurement& other = *others.front();
            const bool is_clear = clearly_faster(tuned->time, other.time) || clearly_faster(other.time, tuned->time);
            row.figure = tuned->time.median / other.time.median;
            row.peer = 1;
            row.note = QString::fromStdString(other.step.variant) + (is_clear ? "" : ", no clear difference");
        } else if (row.fault.isEmpty()) {
            continue;
        }
        report.add(row);
    }
}

}  // namespace warpshop
