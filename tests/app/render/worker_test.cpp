#include <QFile>
#include <QTest>
#include <semaphore>
#include <thread>

#include "app/render/render_worker.h"
#include "app/render/renderer.h"
#include "app/render/surface.h"
#include "gpu/core/pixel.h"
#include "tests/support/faulty_device.h"
#include "tests/support/gpu.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

using namespace std::chrono_literals;

/// Copies its input. On a picture wider than 100 pixels, the value 1 runs until it is cancelled and 2 takes 80 ms.
const Filter& slow_filter() {
    static const Filter filter{.id = "slow",
                               .label = "Slow",
                               .help = "",
                               .parameters = {{.id = "mode", .label = "Mode", .help = "", .max = 9}},
                               .variants = {{.id = "cpu", .help = "", .run = [](const Job& job) {
                                                 const double mode =
                                                     job.input.info.width > 100 ? job.step.number("mode") : 0;
                                                 while (mode == 1 && !job.stop.stop_requested())
                                                     std::this_thread::sleep_for(1ms);
                                                 if (mode == 1) throw Cancelled();
                                                 if (mode == 2) std::this_thread::sleep_for(80ms);
                                                 copy_pixels(job.input, job.output);
                                             }}}};
    return filter;
}

std::vector<Step> slow_stack(double mode) {
    Step step(slow_filter());
    step.set("mode", mode);
    return {step};
}

class Worker : public testing::Test {
protected:
    void SetUp() override { start({.device = {DeviceChoice::Kind::cpu}}); }

    void start(const EngineOptions& options) {
        worker = std::make_unique<RenderWorker>(RenderOptions{options});
        QObject::connect(worker.get(), &RenderWorker::frame_ready,
                         [this](const FramePointer& frame) { frames.push_back(frame); });
    }

    void post() {
        ++request.generation;
        worker->post(request);
    }

    /// Posts the request and waits for its exact frame.
    const Frame& render() {
        post();
        const auto arrived = [&] {
            return !frames.empty() && frames.back()->request.generation == request.generation && !frames.back()->draft;
        };
        if (!QTest::qWaitFor(arrived, 60'000)) throw Error("no frame came");
        return *frames.back();
    }

    void expect_drag_survives(Processor processor) {
        start(faulty_engine(processor, log));
        scene.stack.steps = stack_of({"box", "channels:red=off"});
        EXPECT_EQ(render().status.device, "Test device");
        log.failing_run = log.runs + 3;
        for (int radius = 1; radius <= 4; ++radius) {
            scene.stack.steps[0].set("radius", static_cast<double>(radius));
            const Frame& frame = render();
            ASSERT_EQ(frame.error, "");
            EXPECT_TRUE(same_picture(frame.surface->pixels, apply_on_cpu(*scene.source, scene.stack.steps)));
        }
        EXPECT_EQ(worker->status(),
                  (RenderStatus{"CPU", Processor::cpu, DisplayPath::cpu, "the test device is lost", {}}));
        for (const PassTiming& step : frames.back()->passes) EXPECT_EQ(step.timing.processor, Processor::cpu);
        EXPECT_TRUE(
            same_picture(worker->fetch_result(scene.source, scene.stack).get(), frames.back()->surface->pixels));
    }

    DeviceLog log;
    std::vector<FramePointer> frames;
    std::unique_ptr<RenderWorker> worker;
    RenderRequest request{{.source = shared_noise({160, 90}), .view = {160, 90}}};
    Scene& scene = request.scene;
};

TEST_F(Worker, ThePreviewIsTheResult) {
    scene.stack.steps = stack_of({"box:radius=2", "invert"});
    const Frame& frame = render();
    EXPECT_TRUE(same_picture(frame.surface->pixels, apply_on_cpu(*scene.source, scene.stack.steps)));
    EXPECT_TRUE(frame.ran_steps());
    EXPECT_EQ(frame.status.path, DisplayPath::cpu);
    EXPECT_EQ(worker->status(), frame.status);
    EXPECT_TRUE(worker->system_information().contains("Device in use: CPU"));
}

TEST_F(Worker, ThePointerAndTheOriginalRerunNothing) {
    scene.stack.steps = stack_of({"invert"});
    const auto surface = render().surface;
    request.pointer = Point{12.9, 34};
    const Frame& pointed = render();
    EXPECT_TRUE(pointed.readout_only);
    EXPECT_EQ(pointed.surface, surface);
    const PixelReadout readout = pointed.readout.value_or(PixelReadout{});
    EXPECT_EQ(std::pair(readout.x, readout.y), std::pair(12, 34));
    using Rgba = Pixel<uint8_t, 4>;
    EXPECT_EQ(readout.values[1], 255 - scene.source->view().row<Rgba>(34)[12].c[1]);
    request.pointer = Point{-1, 34};
    EXPECT_FALSE(render().readout);

    scene.show_original = true;
    EXPECT_TRUE(same_picture(render().surface->pixels, *scene.source));
    scene.show_original = false;
    EXPECT_FALSE(render().ran_steps());
}

TEST_F(Worker, ComparesVariantsAndTheOriginal) {
    scene.stack.steps = stack_of({"invert", "box:radius=1"});
    scene.view.compare = CompareMode::wipe;
    scene.comparison = {1, {.variant = "reference"}, {.variant = "naive"}};
    const Frame& variants = render();
    EXPECT_EQ(variants.sides[0].step.value_or(PassTiming{}).variant, "reference");
    EXPECT_EQ(variants.sides[1].step.value_or(PassTiming{}).variant, "cpu");
    EXPECT_EQ(variants.difference.value_or(Difference{1, 1}).differing_pixels, 0U);

    scene.comparison.left = {.original = true};
    EXPECT_EQ(render().difference.value_or(Difference{}).psnr_db,
              difference(scene.source->view(), apply_on_cpu(*scene.source, scene.stack.steps).view()).psnr_db);
    scene.stack.steps.push_back(parse_step("crop:x=5"));
    EXPECT_EQ(render().sides[0].info.width, scene.source->info().width - 5);
}

TEST_F(Worker, ARefusedStepIsReportedAndForgotten) {
    scene.stack.steps = stack_of({"crop:x=500"});
    EXPECT_TRUE(render().error.contains("crop"));
    EXPECT_THROW(worker->fetch_result(scene.source, scene.stack).get(), UsageError);
    scene.stack.steps.clear();
    EXPECT_TRUE(same_picture(render().surface->pixels, *scene.source));
}

TEST_F(Worker, TheNewestRequestWinsAndASaveUsesItsOwnSteps) {
    std::binary_semaphore resume(0);
    worker->run_exclusive([&](Engine&, const std::stop_token&) { resume.acquire(); });
    scene.stack.steps = stack_of({"box"});
    for (int radius = 1; radius <= 50; ++radius) {
        scene.stack.steps[0].set("radius", static_cast<double>(radius));
        post();
    }
    std::future<Image> saved = worker->fetch_result(scene.source, scene.stack);
    const Image expected = apply_on_cpu(*scene.source, scene.stack.steps);
    scene.stack.steps = stack_of({"invert"});
    post();
    resume.release();
    EXPECT_TRUE(same_picture(saved.get(), expected));
    render();
    for (const FramePointer& frame : frames) EXPECT_EQ(frame->request.scene.stack.steps, scene.stack.steps);
}

TEST_F(Worker, AStaleFrameIsCancelled) {
    scene.stack.steps = slow_stack(1);
    post();
    QTest::qWait(30);
    scene.stack.steps = slow_stack(0);
    EXPECT_TRUE(render().surface);
}

TEST_F(Worker, ASlowStackShowsAMarkedDraftFirst) {
    scene.stack.steps = slow_stack(2);
    render();
    frames.clear();
    scene.stack.steps.push_back(parse_step("resize:width=120"));
    render();
    ASSERT_EQ(frames.size(), 2U);
    EXPECT_TRUE(frames[0]->draft);
    EXPECT_TRUE(frames[0]->passes.empty());
    EXPECT_EQ(frames[0]->result, frames[1]->result);
    EXPECT_FALSE(same_picture(frames[0]->surface->pixels, frames[1]->surface->pixels));
}

class Drafts : public testing::Test {
protected:
    ScenePictures draft_of(const Scene& scene) {
        pipeline.load(scene.source);
        const Level level = draft_level(pipeline, scene, Processor::cpu);
        const auto plan = [&](const Stack& stack) {
            return plan_at_level(stack, scene.source->info(), Processor::cpu, level);
        };
        return render_scene(pipeline, graphs, scene, plan, {}, true);
    }

    std::unique_ptr<Backend> backend = cpu::open_backend();
    Pipeline pipeline{*backend, {}};
    SceneGraphs graphs;
};

TEST_F(Drafts, AtFullSizeAndBeyondAreTheExactPixels) {
    ScreenFeed feed(nullptr);
    Renderer renderer({.engine = {.device = {DeviceChoice::Kind::cpu}}}, feed);
    Scene scene{
        shared_noise({1500, 1100, PixelFormat::rgba8, true}),
        {stack_of({"exposure:stops=0.3", "tone:shadows=0.6", "rotate:angle=3,size=crop", "vignette", "unsharp"}),
         Precision::full}};
    scene.stack.steps[3].set_mask({{.from = {0.5, 0}, .to = {0.5, 0.9}}});
    for (const CompareMode mode : {CompareMode::off, CompareMode::side_by_side, CompareMode::wipe}) {
        for (const double zoom : {1, 3}) {
            scene.view = {.width = 320,
                          .height = 200,
                          .fit = false,
                          .zoom = zoom,
                          .center_x = 0.7,
                          .center_y = 0.4,
                          .compare = mode};
            const FramePointer exact = renderer.exact({scene}, {});
            const Image shown(exact->surface->pixels.info());
            make_presenter(*backend)->draw(compose(*exact, draft_of(scene)), shown);
            // In the exact frame the compared step has a pass of its own, in floats where a fused one has a table.
            EXPECT_TRUE(same_picture(shown, exact->surface->pixels, mode == CompareMode::off ? 0 : 1)) << zoom;
        }
    }
}

TEST_F(Drafts, HaveTwoThirdsOfTheScreensResolutionAtAnyZoom) {
    Scene scene{shared_noise({3000, 2000}), {stack_of({"tone:shadows=0.6", "unsharp"}), Precision::full}};
    for (const double zoom : {0.1, 0.19, 0.26, 0.38, 0.53, 0.75, 0.99}) {
        scene.view = {.width = 900, .height = 600, .fit = false, .zoom = zoom};
        const ScenePictures pictures = draft_of(scene);
        EXPECT_GE(pictures.sides[1].picture.info.width / pictures.to_whole[1].xx, 3000 * zoom * 2 / 3) << zoom;
    }
}

TEST_F(Worker, ClosingStopsTheFrameAndAnswersWhatWaits) {
    scene.stack.steps = slow_stack(1);
    post();
    QTest::qWait(30);
    std::future<Image> unfinished = worker->fetch_result(scene.source, scene.stack);
    worker.reset();
    EXPECT_THROW(unfinished.get(), Cancelled);
}

TEST_F(Worker, AnEmptyCanvasLetsGoOfThePicture) {
    start(faulty_engine(Processor::cpu, log));
    scene.stack.steps = stack_of({"invert"});
    render();
    const std::weak_ptr<const Image> picture = std::exchange(scene.source, nullptr);
    frames.clear();
    EXPECT_FALSE(render().surface);
    frames.clear();
    EXPECT_TRUE(picture.expired());
    EXPECT_EQ(log.held_bytes, 0U);
}

TEST_F(Worker, AnotherDeviceRendersTheSameScene) {
    scene.stack.steps = stack_of({"box:radius=2", "invert"});
    render();
    worker->reconfigure({faulty_engine(Processor::cpu, log, scene.source->info().bytes())});
    ASSERT_TRUE(QTest::qWaitFor([&] { return frames.size() == 2; }));
    EXPECT_TRUE(worker->status().reason.contains("tiles"));
    EXPECT_TRUE(same_picture(frames[1]->surface->pixels, frames[0]->surface->pixels));
}

TEST_F(Worker, ADeviceErrorDuringADragLosesNothing) { expect_drag_survives(Processor::cpu); }

using GpuWorker = Worker;

TEST_F(GpuWorker, ADeviceErrorDuringADragLosesNothing) {
    WARPSHOP_NEED_GPU();
    expect_drag_survives(Processor::cuda);
}

TEST_F(GpuWorker, WithNoOpenGlTheSamePixelsComeByHostCopy) {
    WARPSHOP_NEED_GPU();
    start({});
    scene.stack.steps = stack_of({"box:radius=2", "invert"});
    const Frame& frame = render();
    EXPECT_EQ(frame.status.path, DisplayPath::host_copy);
    EXPECT_TRUE(frame.status.reason.contains("OpenGL"));
    EXPECT_EQ(frame.passes.at(0).timing.processor, Processor::cuda);
    EXPECT_TRUE(same_picture(frame.surface->pixels, apply_on_cpu(*scene.source, scene.stack.steps)));
}

TEST_F(Worker, AResultThatIsGivenUpFreesTheWorker) {
    std::stop_source stop;
    std::future<Image> result = worker->fetch_result(scene.source, {slow_stack(1)}, stop);
    stop.request_stop();
    EXPECT_THROW(result.get(), Cancelled);
    EXPECT_TRUE(render().error.isEmpty());
}

TEST_F(Worker, AResizePastTheDevicesMemoryAndBackLeavesTheTiles) {
    start(faulty_engine(Processor::cpu, log, 40 * scene.source->info().bytes()));
    const int width = scene.source->info().width;
    for (const int factor : {1, 8, 2}) {
        scene.stack.steps = {parse_step("resize:width=" + std::to_string(width * factor)), parse_step("invert")};
        EXPECT_EQ(render().status.reason.contains("tiles"), factor == 8) << factor;
    }
}

TEST_F(Worker, ClosingAPictureGivesBackItsStepsMemory) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer holds on to freed memory";
#endif
    const auto resident_megabytes = [] {
        QFile file("/proc/self/statm");
        return file.open(QIODevice::ReadOnly) ? file.readAll().split(' ')[1].toLongLong() * getpagesize() >> 20 : 0;
    };
    const qint64 before = resident_megabytes();
    scene.source = shared_noise({600, 400});
    scene.stack.steps.assign(max_steps / 2, parse_step("flip"));
    render();
    ASSERT_GT(resident_megabytes(), before + 400);
    scene = {};
    render();
    EXPECT_LT(resident_megabytes(), before + 50);
}

}  // namespace
}  // namespace warpshop::test
