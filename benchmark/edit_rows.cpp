#include "benchmark/edit_rows.h"

#include <chrono>
#include <random>

#include "benchmark/landscape.h"
#include "gpu/bench/race.h"
#include "gpu/bench/stopwatch.h"
#include "gpu/core/compare.h"
#include "gpu/core/error.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

constexpr int edits_timed = 60;

std::shared_ptr<const Image> noise_of_24_megapixels(PixelFormat format) {
    return std::make_shared<const Image>(make_noise({6000, 4000, format}, 1));
}

/// Why the device's result is not the CPU's, or nothing.
QString disagreement(Engine& engine, const Image& source, const Stack& stack) {
    const Image expected = Engine({.device = {DeviceChoice::Kind::cpu}}).apply(source, stack);
    return QString::fromStdString(check_tolerance(engine.apply(source, stack).view(), expected.view(), {2}).problem);
}

/// The same for a stack that rounds after each step, where one level's difference may grow in the later steps. So each
/// step is held to the CPU on its own, and the fused pass must give exactly what they give one by one.
QString disagreement_by_steps(Engine& engine, const Image& source, const Stack& stack) {
    Image picture = engine.apply(source, {});
    for (const Step& step : stack.steps) {
        if (QString problem = disagreement(engine, picture, {{step}}); !problem.isEmpty()) return problem;
        picture = engine.apply(picture, {{step}});
    }
    return QString::fromStdString(check_tolerance(engine.apply(source, stack).view(), picture.view(), {}).problem);
}

Row fusion_row(Engine& engine, PixelFormat format, Precision precision) {
    const auto source = noise_of_24_megapixels(format);
    Stack stack{{parse_step("exposure"), parse_step("levels:black=0.05,white=0.95,gamma=0.9"),
                 parse_step("curves:points=0/0 0.25/0.2 0.75/0.85 1/1"), parse_step("color:saturation=1.2,hue=10")},
                precision};
    std::vector<double> times;
    Graph graph;
    for (int edit = 1; edit <= edits_timed; ++edit) {
        stack.steps[0].set("stops", 0.005 * edit);
        const Plan plan = engine.plan(stack, source->info());
        engine.with_pipeline(source, [&](Pipeline& pipeline, Backend& backend) {
            backend.prepare_sample(CacheState::cold);
            double& total = times.emplace_back();
            for (const PassTiming& pass : pipeline.get(graph, plan).passes) total += pass.timing.milliseconds;
        });
    }
    engine.release_memory();
    const Race race =
        run_race(engine.backend(), source->view(), parse_step("invert"), {.variants = {"tuned"}, .seconds = 0.1});
    const double copy = race.measurements.at(0).copy_milliseconds;
    const double median = summarize(std::move(times)).median;
    return {.name = {},
            .figure = median / copy,
            .target = format == PixelFormat::rgba16 ? 4.0 : 2.0,
            .milliseconds = median,
            .copy_milliseconds = copy,
            .fault = (precision == Precision::file ? disagreement_by_steps : disagreement)(engine, *source, stack)};
}

void extend_stroke(Stroke& stroke, std::mt19937& random) {
    std::uniform_real_distribution<float> anywhere(0.1F, 0.9F);
    std::uniform_real_distribution<float> wobble(-0.002F, 0.006F);
    const StrokePoint last =
        stroke.points.empty() ? StrokePoint{anywhere(random), anywhere(random)} : stroke.points.back();
    stroke.points.push_back({last.x + wobble(random), last.y + wobble(random)});
}

Row brush_row(Engine& engine, int earlier_strokes, Precision precision) {
    const auto source = noise_of_24_megapixels(PixelFormat::rgba8);
    std::mt19937 random(1);
    Strokes earlier;
    for (int count = 0; count < earlier_strokes; ++count) {
        Stroke stroke{.flow = 0.3};
        while (stroke.points.size() < edits_timed) extend_stroke(stroke, random);
        earlier = earlier.with(stroke);
    }
    Stack stack{{parse_step("gaussian:sigma=60")}, precision};
    Stroke stroke;
    Graph graph;
    std::vector<double> times;
    while (stroke.points.size() < edits_timed) {
        extend_stroke(stroke, random);
        stack.steps[0].set_mask({{.form = Form::brush, .strokes = earlier.with(stroke)}});
        times.push_back(render_milliseconds(engine, graph, source, stack));
    }
    const double slow = summarize(std::move(times)).p95;
    return {
        .name = {}, .figure = slow, .target = 2, .milliseconds = slow, .fault = disagreement(engine, *source, stack)};
}

void add_edit_row(Report& report, const QString& subject, Precision precision, const std::function<Row()>& measure) {
    const QString name = precision == Precision::full ? subject + " full" : subject;
    if (!report.wants(name)) return;
    Row row = measure();
    row.name = name;
    report.add(row);
}

/// The frame that a drag shows, and not a draft of it.
Row small_card_row(const Settings& settings, const QString& name) {
    const auto source = std::make_shared<const Image>(make_noise({12248, 8165}, 1));
    Stack stack = landscape_edit();
    Engine small({.device = settings.gpu(), .memory_cap = size_t{3000} << 20U});
    Graph graph;
    std::vector<double> times;
    for (int edit = 1; edit <= edits_timed; ++edit) {
        stack.steps[0].set("stops", 0.005 * edit);
        times.push_back(render_milliseconds(small, graph, source, stack));
    }
    const double median = summarize(std::move(times)).median;
    const Image expected = Engine({.device = settings.gpu()}).apply(*source, stack);
    const bool is_same = difference(small.apply(*source, stack).view(), expected.view()).differing_pixels == 0;
    return {.name = name,
            .figure = median,
            .target = 50,
            .milliseconds = median,
            .fault = is_same ? "" : "the cap changes the picture"};
}

}  // namespace

double render_milliseconds(Engine& engine, Graph& graph, const std::shared_ptr<const Image>& source,
                           const Stack& stack) {
    return milliseconds_of([&] {
        engine.with_pipeline(
            source, [&](Pipeline& pipeline, Backend&) { pipeline.get(graph, engine.plan(stack, source->info())); });
    });
}

void measure_fusion(const Settings& settings, Report& report) {
    Engine engine({.device = settings.gpu()});
    report.begin(
        ("Exposure, levels, curves and color in device copies at 6000x4000, on " + engine.backend().name()).c_str(),
        "fused", {});
    for (const PixelFormat format : {PixelFormat::rgba8, PixelFormat::rgba16, PixelFormat::rgba32f}) {
        for (const Precision precision : {Precision::file, Precision::full}) {
            add_edit_row(report, "fusion " + QString::fromUtf8(format_name(format)), precision,
                         [&] { return fusion_row(engine, format, precision); });
        }
    }
}

void measure_edit(const Settings& settings, Report& report) {
    Engine engine({.device = settings.gpu()});
    report.begin(("A landscape's steps at full precision, in ms, on " + engine.backend().name()).c_str(), "ms", {});
    if (const QString name = "100 MP within 3000 MB"; report.wants(name)) report.add(small_card_row(settings, name));
    const QString name = "edit of the first of seven steps";
    if (!report.wants(name)) return;
    const auto source = std::make_shared<const Image>(make_noise({5472, 3648}, 1));
    Stack stack{{}, Precision::full};
    for (const char* step : {"exposure:temperature=0.2", "tone:highlights=-0.7,shadows=0.8,clarity=0.3",
                             "color:vibrance=0.4", "rotate:angle=-1,size=crop,interpolation=bicubic",
                             "crop:x=200,y=140,width=4900,height=3260", "heal:spots=0.7/0.3/0.01", "vignette"}) {
        stack.steps.push_back(parse_step(step));
    }
    Graph graph;
    std::vector<double> times;
    for (int edit = 1; edit <= edits_timed; ++edit) {
        stack.steps[0].set("stops", 0.005 * edit);
        times.push_back(render_milliseconds(engine, graph, source, stack));
    }
    const double median = summarize(std::move(times)).median;
    report.add({.name = name, .figure = median, .target = 8, .milliseconds = median});
}

void measure_brush(const Settings& settings, Report& report) {
    Engine engine({.device = settings.gpu()});
    report.begin(
        ("A brush move over gaussian:sigma=60 at 6000x4000, 95th percentile in ms, on " + engine.backend().name())
            .c_str(),
        "ms", {});
    for (const int strokes : {0, 500}) {
        for (const Precision precision : {Precision::file, Precision::full}) {
            add_edit_row(report, QStringLiteral("brush after %1 strokes").arg(strokes), precision,
                         [&] { return brush_row(engine, strokes, precision); });
        }
    }
}

}  // namespace warpshop
