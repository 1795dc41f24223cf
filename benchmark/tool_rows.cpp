#include "benchmark/tool_rows.h"

#include "app/document/sample_picture.h"
#include "app/files/qt_image.h"
#include "benchmark/edit_rows.h"
#include "benchmark/kernel_bench.h"
#include "gpu/bench/stopwatch.h"
#include "gpu/core/group.h"
#include "gpu/filters/lut/cube.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

constexpr const char* mixer = "mixer:orange_luminance=0.3,green_hue=0.4,blue_hue=-0.3,blue_saturation=0.4";
constexpr const char* grade =
    "grade:shadows_hue=220,shadows_saturation=0.3,highlights_hue=40,highlights_saturation=0.2";
constexpr const char* tone =
    "tone:highlights=-0.7,shadows=0.8,clarity=0.3,whites=0.2,blacks=-0.2,dehaze=0.2,contrast=0.2";
constexpr const char* perspective = "perspective:vertical=-0.4,horizontal=0.1";

Step lut_of_side(int side) {
    filters::lut::Cube cube;
    cube.lattice.size = side;
    for (int entry = 0; entry < side * side * side; ++entry) {
        for (const int place : {entry % side, entry / side % side, entry / (side * side)})
            cube.lattice.entries.push_back(std::sqrt(static_cast<float>(place) / static_cast<float>(side - 1)));
    }
    Step step = parse_step("lut");
    step.set("file", Asset{"look.cube", std::to_string(side), std::make_shared<const std::any>(std::move(cube))});
    return step;
}

Stack every_tool() {
    Stack stack{{}, Precision::full};
    const auto add = [&stack](std::initializer_list<const char*> steps) {
        for (const char* step : steps) stack.steps.push_back(parse_step(step));
    };
    add({"lens:distortion=0.2,vignetting=0.3,red=0.2", "denoise", "heal:spots=0.7/0.3/0.01",
         "exposure:stops=0.3,temperature=0.2", tone, "color:vibrance=0.4", perspective,
         "rotate:angle=0.4,interpolation=bicubic,border=clamp,size=ratio", "crop:x=20,y=10"});
    stack.steps.push_back(
        make_group("Sky", {parse_step("exposure:stops=-0.7"), parse_step(tone), parse_step("color:saturation=1.2")}));
    stack.steps.back().set_mask(
        {{.from = {0.5, 0}, .to = {0.5, 0.5}},
         {.form = Form::tones, .combine = Combine::intersect, .feather = 0.1, .low = 0.4, .follows_edges = true}});
    add({"unsharp", "vignette", "curves:points=0/0 0.25/0.2 0.75/0.85 1/1", mixer, grade});
    stack.steps.push_back(lut_of_side(33));
    add({"grain"});
    return stack;
}

/// From the steps to the finished picture on the device, with the first step changed each time.
double median_milliseconds(Engine& engine, const std::shared_ptr<const Image>& source, Stack stack,
                           const char* changed) {
    constexpr int edits = 30;
    Graph graph;
    std::vector<double> times;
    for (int edit = 1; edit <= edits; ++edit) {
        stack.steps[0].set(changed, 0.01 * edit);
        times.push_back(render_milliseconds(engine, graph, source, stack));
    }
    return summarize(std::move(times)).median;
}

}  // namespace

void measure_tools(const Settings& settings, Report& report) {
    Engine engine({.device = settings.gpu()});
    // A table is read where the colours are, so its speed depends on the picture.
    const auto scene = std::make_shared<const Image>(
        engine.apply(from_qimage(paint_sample(750)).image,
                     {{parse_step("depth:bits=32"), parse_step("resize:width=6000,height=4000"),
                       parse_step("grain:amount=0.15,size=1")}}));
    engine.release_memory();
    report.begin(
        ("A photographer's filters on a float scene, in device copies at 6000x4000, on " + engine.backend().name())
            .c_str(),
        "tuned", {});
    double copy = 0;
    {
        Racetrack track(engine.backend(), scene->view());
        const std::vector<std::tuple<QString, Step, double>> rows{
            {"mixer", parse_step(mixer), 1.2},
            {"grade", parse_step(grade), 1.2},
            {"lut of 33 a side", lut_of_side(33), 1.2},
            {"lut of 65 a side", lut_of_side(65), 1.2},
            {"perspective", parse_step(perspective), 1.5},
            {"perspective at its ends", parse_step("perspective:vertical=1,horizontal=-1,shear=1"), 1.5},
            {"tone with every slider", parse_step(tone), 3},
            {"grain", parse_step("grain"), 1.5}};
        for (const auto& [name, step, target] : rows) {
            if (report.wants(name))
                report.add(tuned_row(name, target, track.race(step, {.variants = {"tuned"}, .seconds = 0.05})));
        }
        copy = track.race(parse_step("invert"), {.variants = {"tuned"}, .seconds = 0.05})
                   .measurements.at(0)
                   .copy_milliseconds;
    }
    if (const QString name = "mixer, grade and lut fused"; report.wants(name)) {
        const double median =
            median_milliseconds(engine, scene, {{parse_step(mixer), parse_step(grade), lut_of_side(33)}}, "red_hue");
        report.add(
            {.name = name, .figure = median / copy, .target = 3, .milliseconds = median, .copy_milliseconds = copy});
    }
    report.begin("An edit of the first step, in ms", "ms", {});
    if (const QString name = "every tool in use"; report.wants(name)) {
        const double median = median_milliseconds(engine, scene, every_tool(), "distortion");
        report.add({.name = name, .figure = median, .target = 16, .milliseconds = median});
    }
}

}  // namespace warpshop
