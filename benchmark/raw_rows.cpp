#include "benchmark/raw_rows.h"

#include "gpu/bench/statistics.h"
#include "gpu/bench/stopwatch.h"
#include "gpu/filters/develop/completion.h"
#include "gpu/filters/develop/white.h"
#include "gpu/filters/registry.h"
#include "gpu/present/presenter.h"

namespace warpshop {
namespace {

std::shared_ptr<const Capture> bayer_capture(const ImageInfo& info) {
    const Calibration daylight = filters::develop::daylight_calibration(identity_matrix, {0.5, 1, 0.7});
    Sensor sensor{.width = info.width,
                  .height = info.height,
                  .frame = Rect::of(info),
                  .period = 2,
                  .noise = 0.01,
                  .calibrations = {daylight, daylight},
                  .shot_neutral = {0.5, 1, 0.7}};
    for (size_t y = 0; y < Sensor::pattern_side; ++y) {
        for (size_t x = 0; x < Sensor::pattern_side; ++x) sensor.pattern[y][x] = x % 2 + y % 2;
    }
    return std::make_shared<const Capture>(Capture{sensor});
}

double mosaic_to_screen_milliseconds(Engine& engine, const std::shared_ptr<const Image>& mosaic, Stack stack) {
    const View view = resolve_fit({.width = 1920, .height = 1080, .fit = true}, 6000, 4000);
    const Image screen({view.width, view.height});
    const std::unique_ptr<Presenter> presenter = make_presenter(engine.backend());
    Graph graph;
    std::vector<double> times;
    for (int edit = 1; edit <= 40; ++edit) {
        // The demosaic sharpens, so this makes every pass run again.
        stack.steps[0].set("sharpen", 1 + 0.001 * edit);
        times.push_back(milliseconds_of([&] {
            engine.with_pipeline(mosaic, [&](Pipeline& pipeline, Backend& /*backend*/) {
                const ImageView picture = pipeline.get(graph, engine.plan(stack, mosaic->info())).picture;
                const Layer layer{picture, place_picture(view, picture.info, 1)};
                presenter->draw({view, layer, layer}, screen);
            });
        }));
    }
    return summarize(std::move(times)).median;
}

}  // namespace

void measure_raw(const Settings& settings, Report& report) {
    Engine engine({.device = settings.gpu()});
    report.begin(("A 24 MP mosaic to a screen of 1920x1080, in ms, on " + engine.backend().name()).c_str(), "ms", {});
    const auto mosaic = std::make_shared<const Image>(make_noise({6000, 4000, PixelFormat::gray16}, 1));
    for (const auto& [step, target] : {std::pair{"develop:denoise=0", 3.0}, {"develop", 8.0}}) {
        if (!report.wants(step)) continue;
        const Stack stack = completed({{parse_step(step)}}, bayer_capture(mosaic->info()));
        const double median = mosaic_to_screen_milliseconds(engine, mosaic, stack);
        report.add({.name = step, .figure = median, .target = target, .milliseconds = median});
    }
}

}  // namespace warpshop
