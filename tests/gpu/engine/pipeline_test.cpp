#include <malloc.h>

#include <algorithm>
#include <random>

#include "tests/support/faulty_device.h"
#include "tests/support/gpu.h"
#include "tests/support/stacks.h"

namespace warpshop::test {
namespace {

/// No two of them fuse.
std::vector<Step> ten_steps() {
    return stack_of({"box:radius=2", "gaussian:sigma=1", "rotate:angle=3", "levels:gamma=1.2", "unsharp", "median",
                     "exposure:stops=0.3", "flip", "box", "gain"});
}

size_t count_reruns(const Rendered& rendered) {
    return std::ranges::count(rendered.passes, false, &PassTiming::cached);
}

size_t heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

void expect_flat_drag(Processor processor, const ImageInfo& info) {
    DeviceLog log;
    Engine engine(faulty_engine(processor, log));
    const auto source = shared_noise(info);
    std::vector<Step> steps = ten_steps();
    Graph graph;
    const auto drag = [&](int moves) {
        for (int move = 0; move < moves; ++move) {
            steps.back().set("scale", 1.5 + 1e-4 * move);
            engine.with_pipeline(
                source, [&](Pipeline& pipeline, Backend&) { pipeline.get(graph, engine.plan({steps}, info)); });
        }
    };
    drag(100);
    const int runs = log.runs;
    const int allocations = log.allocations;
    const int uploads = log.uploads;
    const size_t device_free = engine.backend().available_bytes();
    const size_t heap = heap_bytes();

    drag(10'000);
    EXPECT_EQ(log.runs - runs, 10'000);
    EXPECT_EQ(log.allocations, allocations);
    EXPECT_EQ(log.uploads, uploads);
    EXPECT_GE(engine.backend().available_bytes(), device_free);
    EXPECT_LT(heap_bytes(), heap + 100'000);
    EXPECT_EQ(engine.cpu_reason(), "");
}

TEST(SliderDrag, TenThousandMovesRerunOneStepAndLeaveMemoryFlat) { expect_flat_drag(Processor::cpu, {96, 64}); }

TEST(GpuSliderDrag, TenThousandMovesRerunOneStepAndLeaveMemoryFlat) {
    WARPSHOP_NEED_GPU();
    expect_flat_drag(Processor::cuda, {5472, 3648});
}

class PipelineCache : public testing::Test {
protected:
    Plan plan() const { return make_plan({steps}, source->info(), Processor::cpu); }

    DeviceLog log;
    FaultyDevice device{cpu::open_backend(), 0, log};
    std::shared_ptr<const Image> source = shared_noise({61, 47});
    std::vector<Step> steps = ten_steps();
    Graph graph;
};

TEST_F(PipelineCache, RerunsFromTheEditedStep) {
    Pipeline pipeline(device, {SIZE_MAX});
    pipeline.load(source);
    EXPECT_EQ(count_reruns(pipeline.get(graph, plan())), 10U);
    EXPECT_EQ(count_reruns(pipeline.get(graph, plan())), 0U);
    steps[6].set("stops", 1.0);
    EXPECT_EQ(count_reruns(pipeline.get(graph, plan())), 4U);

    steps[8].enabled = false;
    const Rendered rendered = pipeline.get(graph, plan());
    EXPECT_EQ(count_reruns(rendered), 1U);
    EXPECT_EQ(rendered.passes.back().steps, std::vector<size_t>{9});
    EXPECT_EQ(rendered.passes.back().variant, "cpu");
    EXPECT_GT(rendered.passes.front().timing.milliseconds, 0);
    pipeline.load(shared_noise(source->info(), 2));
    EXPECT_EQ(count_reruns(pipeline.get(graph, plan())), 9U);
}

TEST_F(PipelineCache, WithNoBudgetItStillKeepsTheEditedStepsInput) {
    Pipeline pipeline(device, {0});
    pipeline.load(source);
    pipeline.get(graph, plan());
    steps[5].set("radius", 2.0);
    pipeline.get(graph, plan());
    const int allocations = log.allocations;
    steps[5].set("radius", 3.0);
    EXPECT_EQ(count_reruns(pipeline.get(graph, plan())), 5U);
    EXPECT_EQ(log.allocations, allocations);
    EXPECT_EQ(pipeline.held_bytes(), 3 * device.pitch(source->info()) * source->info().height);
}

TEST_F(PipelineCache, GraphsShareTheStepsTheyBeginWith) {
    Pipeline pipeline(device, {SIZE_MAX});
    pipeline.load(source);
    pipeline.get(graph, plan());
    steps[8].variant = "reference";
    Graph other;
    EXPECT_EQ(count_reruns(pipeline.get(other, plan())), 2U);
}

TEST_F(PipelineCache, AGrowingResultSeldomAllocates) {
    Pipeline pipeline(device, {SIZE_MAX});
    pipeline.load(source);
    steps = stack_of({"rotate:size=expand"});
    for (int angle = 0; angle <= 360; ++angle) {
        steps[0].set("angle", static_cast<double>(angle));
        pipeline.get(graph, plan());
    }
    EXPECT_LE(log.allocations, 3);
}

TEST_F(PipelineCache, ARefusalOrAStopLosesNothing) {
    Pipeline pipeline(device, {SIZE_MAX});
    pipeline.load(source);
    pipeline.get(graph, plan());
    steps.push_back(parse_step("crop:x=5000"));
    EXPECT_THROW(pipeline.get(graph, plan()), UsageError);

    steps.back() = parse_step("invert");
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(pipeline.get(graph, plan(), {}, stop.get_token()), Cancelled);
    EXPECT_EQ(count_reruns(pipeline.get(graph, plan())), 1U);
}

TEST_F(PipelineCache, RandomEditsGiveWhatAFreshRunGives) {
    const std::vector<Step> choices =
        stack_of({"invert", "box:radius=1", "grayscale", "channels:red=off", "depth", "depth:bits=8", "resize:width=40",
                  "resize:width=70", "flip", "gain:scale=0.9"});
    std::mt19937 random(7);
    for (const size_t budget : {size_t{0}, size_t{60'000}, SIZE_MAX}) {
        Pipeline pipeline(device, {budget});
        pipeline.load(source);
        steps.assign(6, choices[0]);
        std::array<Graph, 4> graphs;
        std::array<ImageView, 4> results{};
        std::array<Image, 4> expected;
        for (int edit = 0; edit < 150; ++edit) {
            Step& step = steps[random() % steps.size()];
            step = choices[random() % choices.size()];
            step.enabled = random() % 4 != 0;
            const size_t edited = random() % graphs.size();
            results.at(edited) = pipeline.get(graphs.at(edited), plan()).picture;
            expected.at(edited) = apply_on_cpu(*source, steps);
            for (size_t held = 0; held < results.size(); ++held) {
                if (results.at(held).data == nullptr) continue;
                ASSERT_TRUE(same_picture(download_from(device, results.at(held)), expected.at(held)))
                    << "edit " << edit;
            }
        }
    }
}

}  // namespace
}  // namespace warpshop::test
