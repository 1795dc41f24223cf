#include "benchmark/select_rows.h"

#include "gpu/bench/statistics.h"
#include "gpu/bench/stopwatch.h"
#include "gpu/filters/registry.h"
#include "gpu/select/finder.h"
#include "gpu/select/seeded_weights.h"
#include "tests/support/made_object.h"

namespace warpshop {

// The model's time does not depend on its weights, so seeded ones spare the download. The edge that is refined is that
// of a made object.
void measure_select(const Settings& settings, Report& report) {
    Engine engine({.device = settings.device});
    const bool on_gpu = engine.processor() == Processor::cuda;
    report.begin(("Selecting in 24 MP, in ms, on " + engine.backend().name()).c_str(), "ms", {});
    const auto add = [&](const char* name, double target, int runs, const std::function<void(int)>& work) {
        if (!report.wants(name)) return;
        std::vector<double> times;
        for (int run = 0; run < runs; ++run) times.push_back(milliseconds_of([&] { work(run); }));
        const double median = summarize(std::move(times)).median;
        report.add({.name = name, .figure = median, .target = target, .milliseconds = median});
    };

    const test::MadeObject made{6000, 4000};
    const auto source = std::make_shared<const Image>(made.picture());
    sam::Finder finder([] { return sam::seeded_weights; },
                       {on_gpu ? settings.gpu() : DeviceChoice{DeviceChoice::Kind::cpu}});
    const auto look = [&](int /*run*/) {
        const sam::Sight sight(source->info(), nullptr);
        const Image view(result_info(sight.stack, source->info()));
        engine.with_pipeline(source, [&](Pipeline& pipeline, Backend& backend) {
            Graph graph;
            backend.download(pipeline.get(graph, engine.plan(sight.stack, source->info())).picture, view.view());
        });
        finder.see(view, sight.frame);
    };
    look(0);
    // On the CPU, 1.3 times what PyTorch takes on two cores.
    add("picture ready", on_gpu ? 50 : 3300, on_gpu ? 11 : 3, look);

    const std::array shapes{made.shape(0.003), made.shape(0.004)};
    Graph graph;
    add("click to refined mask", on_gpu ? 16 : 300, 11, [&](int run) {
        finder.find({{{0.5, 0.4 + run / 100.0}}});
        Stack stack{{parse_step("exposure:stops=-1.5")}};
        stack.steps[0].set_mask({shapes.at(run % 2)});
        engine.with_pipeline(source, [&](Pipeline& pipeline, Backend& /*backend*/) {
            pipeline.get(graph, plan_mask(engine.plan(stack, source->info()), 0));
        });
    });
}

}  // namespace warpshop
