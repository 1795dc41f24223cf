#include "benchmark/remove_rows.h"

#include "app/document/sample_picture.h"
#include "app/files/qt_image.h"
#include "benchmark/edit_rows.h"
#include "gpu/bench/statistics.h"
#include "gpu/bench/stopwatch.h"
#include "gpu/filters/registry.h"

namespace warpshop {

void measure_remove(const Settings& settings, Report& report) {
    Engine engine({.device = settings.device});
    const double target = engine.processor() == Processor::cuda ? 300 : 5000;
    const Image scene =
        engine.apply(from_qimage(paint_sample(750)).image,
                     {{parse_step("resize:width=6000,height=4000"), parse_step("grain:amount=0.15,size=1")}});
    report.begin(("A twentieth of 6000x4000 removed, in ms, on " + engine.backend().name()).c_str(), "ms", {});
    const std::pair<QString, Shape> holes[] = {
        {"disc", {.form = Form::ellipse, .center = {0.4, 0.6}, .radii = {0.103, 0.103}}},
        {"post", {.form = Form::rectangle, .from = {0.6, 0.1}, .to = {0.6625, 0.9}}},
        {"slanting band", {.form = Form::rectangle, .from = {0.05, 0.472}, .to = {0.95, 0.528}, .angle = 30}}};
    for (const char* depth : {"depth:bits=8", "depth:bits=32"}) {
        const auto source = std::make_shared<const Image>(engine.apply(scene, {{parse_step(depth)}}));
        for (const auto& [hole, shape] : holes) {
            const QString name = hole + ' ' + kind_text(source->info());
            if (!report.wants(name)) continue;
            Step step = parse_step("remove");
            step.set_mask({shape});
            Graph graph;
            std::vector<double> times;
            for (const double seed : {0, 1, 2}) {
                step.set("seed", seed);
                times.push_back(render_milliseconds(engine, graph, source, {{step}}));
            }
            const double median = summarize(std::move(times)).median;
            report.add({.name = name, .figure = median, .target = target, .milliseconds = median});
        }
    }
}

}  // namespace warpshop
