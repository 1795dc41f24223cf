#include "benchmark/range_rows.h"

#include <cmath>

#include "app/files/atomic_file.h"
#include "benchmark/chart.h"
#include "benchmark/kernel_bench.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

class RangeRows {
public:
    RangeRows(const Settings& settings, Report& report) : settings_(settings), report_(report), bench_(settings) {
        report.begin("Time in device copies at 6000x4000, on " + bench_.device(), "tuned", "npp");
    }

    void measure(const ImageInfo& info) {
        info_ = info;
        measure_blurs();
        // The targets at even radii lie between those of their neighbours.
        for (const auto& [radius, most] : {std::pair(1, 2), {2, 8}, {3, 16}, {4, 25}, {5, 40}, {6, 53}, {7, 70}}) {
            add_point("median:radius", radius, allowed(most));
        }
        if (info.depth() != Depth::u8) measure_tones();
        if (info.format != PixelFormat::rgba32f) return;
        add("vignette", allowed(1.2));
        add("tone:highlights=-0.7,shadows=0.8,clarity=0.3", allowed(3));
        add("denoise", allowed(14));
        add("resize:width=1500", allowed(2));
    }

    void write_chart() const { write_atomically(settings_.chart, curves_svg(curves_, bench_.device())); }

private:
    double allowed(double most) const { return info_.is_gray() || info_.has_alpha ? 2 * most : most; }

    double allowed_blur(double most) const { return info_.has_alpha ? 8 : allowed(most); }

    double gaussian_target(double sigma) const {
        if (sigma > 8) return info_.depth() == Depth::u16 ? 4.5 : 4;
        return info_.depth() == Depth::f32 ? 2.5 : 10;
    }

    void measure_blurs() {
        for (const double sigma : settings_.points(1, 200, 6))
            add_point("gaussian:sigma", sigma, allowed_blur(gaussian_target(sigma)));
        for (const double sigma : settings_.points(1, 200, 3)) add_point("unsharp:sigma", sigma, allowed_blur(10));
        if (info_.format != PixelFormat::rgba8) return;
        if (info_.has_alpha) {
            add("gaussian:sigma=8", 6);
            add("box:radius=14", 2.5);
        } else {
            add("unsharp", 2.5);
            add("box:radius=14,border=mirror", 2);
            add("box:radius=14,border=wrap", 2);
        }
        for (const double radius : settings_.points(1, 1000, 5))
            add_point("box:radius", std::round(radius), allowed(4));
    }

    void measure_tones() {
        const double most = allowed(info_.depth() == Depth::u16 ? 1.5 : 1.2);
        add(QString("exposure:stops=%1").arg(settings_.points(0.1, 5, 1)[1]), most);
        add(QString("levels:black=0.1,gamma=%1").arg(settings_.points(0.1, 10, 1)[1]), most);
        for (const int count : {4, 16}) {
            QStringList points;
            for (int index = 0; index < count; ++index) {
                const double x = index / (count - 1.0);
                points << QString("%1/%2").arg(x).arg(x * x);
            }
            add("curves:points=" + points.join(' '), most, QString("curves, %1 points").arg(count));
        }
    }

    std::optional<Row> add(const QString& step, double most, const QString& short_name = {}) {
        const QString name = (short_name.isEmpty() ? step : short_name) + ' ' + kind_text(info_);
        if (!report_.wants(name)) return std::nullopt;
        report_.add(tuned_row(name, most, bench_.race(parse_step(step.toStdString()), info_, Rivals::npp)));
        return report_.rows().back();
    }

    void add_point(const QString& parameter, double value, double most) {
        const std::optional<Row> row = add(parameter + '=' + QString::number(value), most);
        if (row && row->fault.isEmpty()) curves_[parameter][kind_text(info_)].emplace_back(value, row->figure);
    }

    const Settings& settings_;
    Report& report_;
    KernelBench bench_;
    ImageInfo info_;
    Curves curves_;
};

}  // namespace

void measure_ranges(const Settings& settings, Report& report) {
    RangeRows rows(settings, report);
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
        rows.measure({6000, 4000, rgba_format(depth)});
        rows.measure({6000, 4000, rgba_format(depth), true});
        rows.measure({6000, 4000, gray_format(depth)});
    }
    if (!settings.chart.isEmpty()) rows.write_chart();
}

}  // namespace warpshop
