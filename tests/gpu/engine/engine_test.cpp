#include <thread>

#include "gpu/engine/forecast.h"
#include "gpu/engine/level.h"
#include "gpu/filters/registry.h"
#include "tests/support/faulty_device.h"
#include "tests/support/gpu.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

Image preview(Engine& engine, const std::shared_ptr<const Image>& source, const std::vector<Step>& steps) {
    Image result;
    Graph graph;
    engine.with_pipeline(source, [&](Pipeline& pipeline, Backend& backend) {
        result = download_from(backend, pipeline.get(graph, engine.plan({steps}, source->info())).picture);
    });
    return result;
}

void expect_cap_changes_nothing(Processor processor, const ImageInfo& info, size_t cap) {
    const auto source = shared_noise(info);
    const auto steps = stack_of({"box:radius=14,iterations=3", "unsharp", "rotate:angle=30", "sobel:scale=4"});
    DeviceLog free_log;
    const Image expected = Engine(faulty_engine(processor, free_log)).apply(*source, {steps});

    DeviceLog log;
    Engine engine(faulty_engine(processor, log, cap));
    EXPECT_TRUE(same_picture(engine.apply(*source, {steps}), expected));
    EXPECT_TRUE(same_picture(preview(engine, source, steps), expected));
    EXPECT_TRUE(engine.is_tiled());
    EXPECT_EQ(engine.cpu_reason(), "");
    EXPECT_GT(log.runs, 4 * free_log.runs);
    engine.with_pipeline(source, [&](Pipeline& pipeline, Backend&) {
        Graph graph;
        for (const PassTiming& step : pipeline.get(graph, engine.plan({steps}, source->info())).passes)
            EXPECT_EQ(step.timing.processor, processor);
    });

    preview(engine, shared_noise({32, 32}), steps);
    EXPECT_FALSE(engine.is_tiled());
}

/// A step for each filter that can make a part, and each border.
std::vector<Step> divisible_steps(const ImageInfo& info) {
    std::vector<Step> steps =
        stack_of({"box:radius=3,iterations=2,border=mirror", "sobel:color=channels", "gain:scale=1.3",
                  "exposure:stops=1,tint=0.5", "color:hue=40", "median:radius=3", "gaussian:sigma=5"});
    for (const Filter& filter : built_in_filters()) steps.emplace_back(filter);
    std::erase_if(steps, [&](const Step& step) {
        return !part_of(step, info, {0, 0, 1, 1}) || step.filter->id == "denoise";
    });
    return steps;
}

void expect_tiles_change_nothing(Processor processor) {
    DeviceLog free_log;
    Engine whole(faulty_engine(processor, free_log));
    for (const ImageInfo& info :
         {ImageInfo{331, 257, PixelFormat::rgba8, true}, ImageInfo{331, 257, PixelFormat::rgba8},
          ImageInfo{257, 331, PixelFormat::gray16}, ImageInfo{331, 257, PixelFormat::rgba32f, true},
          ImageInfo{20000, 3, PixelFormat::rgba16}, ImageInfo{40, 2000, PixelFormat::gray32f}}) {
        const auto source = shared_noise(info);
        DeviceLog log;
        Engine engine(faulty_engine(processor, log, info.bytes()));
        for (const Step& step : divisible_steps(info)) {
            SCOPED_TRACE(format_step(step) + " on " + std::string(format_name(info.format)));
            const std::vector<Step> steps{parse_step("flip"), step};
            EXPECT_TRUE(same_picture(engine.apply(*source, {steps}), whole.apply(*source, {steps})));
            EXPECT_TRUE(engine.is_tiled() || output_info(step, info).bytes() < info.bytes());
        }
    }
    // Its smallest region would not fit those caps, which leaves the step to the CPU.
    const auto source = shared_noise({1031, 757, PixelFormat::rgba32f});
    const Stack denoising{stack_of({"flip", "denoise"})};
    DeviceLog log;
    Engine engine(faulty_engine(processor, log, source->info().bytes()));
    EXPECT_TRUE(same_picture(engine.apply(*source, denoising), whole.apply(*source, denoising)));
    EXPECT_TRUE(engine.is_tiled());
}

void expect_drag_survives(Processor processor, bool crash_kernel = false) {
    DeviceLog log;
    log.failing_run = 7;
    log.crash_kernel = crash_kernel;
    Engine engine(faulty_engine(processor, log));
    int closings = 0;
    engine.before_closing_device = [&] { ++closings; };
    const auto source = shared_noise({300, 200});
    auto steps = stack_of({"box", "sobel"});
    if (processor == Processor::cuda) steps[1].variant = "naive";
    for (int radius = 1; radius <= 8; ++radius) {
        steps[0].set("radius", static_cast<double>(radius));
        EXPECT_TRUE(same_picture(preview(engine, source, steps),
                                 apply_on_cpu(*source, std::vector{steps[0], parse_step("sobel")})));
        EXPECT_EQ(engine.cpu_reason().empty(), radius < 4) << engine.cpu_reason();
    }
    EXPECT_EQ(engine.backend().name(), "CPU");
    EXPECT_EQ(closings, 1);
    EXPECT_EQ(log.held_bytes, 0U);
}

// The cap is below the size of the result, which so cannot stay on the device.
TEST(ShortOfMemory, ACapChangesNothing) { expect_cap_changes_nothing(Processor::cpu, {1368, 912}, size_t{1} << 20U); }
TEST(ShortOfMemory, EveryFilterGivesTheSameBytesInTiles) { expect_tiles_change_nothing(Processor::cpu); }
TEST(LostDevice, ADragGoesOnWithTheCpu) { expect_drag_survives(Processor::cpu); }

TEST(GpuShortOfMemory, TwentyMegapixelsUnder64MegabytesEqualTheUncapped) {
    WARPSHOP_NEED_GPU();
    expect_cap_changes_nothing(Processor::cuda, {5472, 3648}, size_t{64} << 20U);
}

TEST(GpuShortOfMemory, EveryFilterGivesTheSameBytesInTiles) {
    WARPSHOP_NEED_GPU();
    expect_tiles_change_nothing(Processor::cuda);
}

TEST(GpuLostDevice, ADragGoesOnWithTheCpu) {
    WARPSHOP_NEED_GPU();
    expect_drag_survives(Processor::cuda);
}

// In a process of its own, which loses CUDA for good. compute-sanitizer rightly reports its stray writes.
TEST(GpuCrashedKernel, ADragGoesOnWithTheCpu) {
    WARPSHOP_NEED_GPU();
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto drag = [] {
        expect_drag_survives(Processor::cuda, true);
        std::_Exit(HasFailure() ? 1 : 0);
    };
    EXPECT_EXIT(drag(), testing::ExitedWithCode(0), "");
}

TEST(ShortOfMemory, CachesGoBeforeTilesAreUsed) {
    const auto source = shared_noise({200, 100});
    const std::vector<Step> steps(12, parse_step("gain:scale=0.9"));
    DeviceLog log;
    Engine engine(faulty_engine(Processor::cpu, log, 10 * source->info().bytes()));
    preview(engine, source, {});
    // Another program takes most of the memory after the cache's budget has been set.
    const Buffer taken = engine.backend().allocate(7 * source->info().bytes());
    EXPECT_TRUE(same_picture(preview(engine, source, steps), apply_on_cpu(*source, steps)));
    EXPECT_FALSE(engine.is_tiled());
    EXPECT_EQ(engine.cpu_reason(), "");
}

TEST(LostDevice, ADemandedDeviceFailsAndAnAutomaticOneSaysWhy) {
    const auto source = shared_noise({20, 10});
    const auto steps = stack_of({"invert"});
    DeviceLog log;
    log.lost = true;
    EngineOptions options = faulty_engine(Processor::cpu, log);
    Engine automatic(options);
    EXPECT_TRUE(same_picture(automatic.apply(*source, {steps}), apply_on_cpu(*source, steps)));
    EXPECT_EQ(automatic.cpu_reason(), "the test device is lost");
    options.device.kind = DeviceChoice::Kind::cuda;
    EXPECT_THROW(Engine(options).apply(*source, {steps}), DeviceError);

    options.open_device = [](int, size_t) -> std::unique_ptr<Backend> { throw DeviceError("no driver"); };
    EXPECT_THROW(Engine{options}, DeviceError);
    options.device.kind = DeviceChoice::Kind::automatic;
    EXPECT_EQ(Engine(options).cpu_reason(), "no driver");
}

TEST(LostDevice, AnUnavailableVariantIsNoDeviceError) {
    DeviceLog log;
    Engine engine(faulty_engine(Processor::cpu, log));
    const auto steps = stack_of({"sobel:variant=naive,threads=64"});
    EXPECT_THROW(engine.apply(*shared_noise({8, 8}), {steps}), DeviceError);
    EXPECT_EQ(engine.cpu_reason(), "");
    EXPECT_EQ(pass_variant(engine.plan({steps}, {8, 8}).at(0), Processor::cpu), "cpu");
}

TEST(DeviceChoice, IsParsedOrRefused) {
    EXPECT_EQ(parse_device("auto").kind, DeviceChoice::Kind::automatic);
    EXPECT_EQ(parse_device("cpu").kind, DeviceChoice::Kind::cpu);
    EXPECT_EQ(parse_device("cuda:3").index, 3);
    for (const char* text : {"", "gpu", "cuda:", "cuda:-1", "cuda:1x", "cuda:99999999999"}) {
        EXPECT_THROW(parse_device(text), UsageError) << text;
    }
}

TEST(DeviceChoice, CudaStartsOnlyForWorkThatRepaysIt) {
    EXPECT_TRUE(cpu_is_sooner({64, 48}, {stack_of({"crop:x=63", "resize:width=20", "invert"})}));
    EXPECT_FALSE(cpu_is_sooner({64, 48}, {stack_of({"sobel:variant=naive"})}));
    EXPECT_FALSE(cpu_is_sooner({30000, 30000}, {stack_of({"bilateral:radius=8"})}));
}

TEST(DeviceChoice, TheTrialIsASmallPartOfTheJobAndCanBeStopped) {
    static size_t pixels_filtered = 0;
    static const Filter slow{
        .id = "slow", .label = "", .help = "", .variants = {{.id = "cpu", .help = "", .run = [](const Job& job) {
                                                                 pixels_filtered += job.input.info.pixels();
                                                                 if (job.stop.stop_requested()) throw Cancelled();
                                                                 std::this_thread::sleep_for(
                                                                     std::chrono::milliseconds(10));
                                                             }}}};
    const ImageInfo small{200, 160};
    EXPECT_FALSE(cpu_is_sooner(small, {std::vector(100, Step(slow))}));
    EXPECT_LT(pixels_filtered, small.pixels());
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(cpu_is_sooner(small, {{Step(slow)}}, 1, stop.get_token()), Cancelled);
}

TEST(Geometry, AResultsPlaceLeadsBackToTheSourcesPixel) {
    const auto source = shared_noise({60, 40, PixelFormat::gray16});
    const auto steps =
        stack_of({"crop:x=7,y=3,width=31", "rotate:angle=90,size=expand", "flip", "invert", "invert",
                  "flip:axis=vertical", "resize:width=111,filter=nearest", "rotate:angle=-90,size=expand"});
    const Image result = apply_on_cpu(*source, steps);
    const Warp back = to_source(steps, source->info());
    for (const auto& [x, y] : {std::pair{0, 0}, {17, 5}, {92, 110}}) {
        const Point place = back({x + 0.5, y + 0.5});
        EXPECT_EQ(result.view().row<uint16_t>(y)[x],
                  source->view().row<uint16_t>(static_cast<int>(place.y))[static_cast<int>(place.x)]);
    }
}

TEST(Levels, ScaleLengthsAndNothingElse) {
    const auto scaled = [](const Step& step, double scale) { return at_scale({{step}}, scale).steps.at(0); };
    EXPECT_EQ(scaled(parse_step("box:radius=40,iterations=3,variant=reference"), 0.25),
              parse_step("box:radius=10,iterations=3"));
    EXPECT_EQ(scaled(parse_step("crop:x=400,width=1"), 0.25), parse_step("crop:x=100,width=1"));
    EXPECT_EQ(scaled(parse_step("gaussian:sigma=0.2"), 0.25), parse_step("gaussian:sigma=0.1"));
    EXPECT_EQ(scaled(parse_step("rotate:angle=30"), 0.25), parse_step("rotate:angle=30"));
}

}  // namespace
}  // namespace warpshop::test
