#include "app/timing/explanation.h"
#include "app/timing/replay.h"
#include "app/timing/timing_csv.h"
#include "gpu/filters/registry.h"
#include "tests/app/scratch_test.h"

namespace warpshop {
namespace {

Measurement raced(const char* step, double milliseconds, std::vector<LaunchTiming> launches = {}) {
    const Timing run{Processor::cuda, milliseconds, std::move(launches)};
    Measurement measurement =
        summarize_runs(parse_step(step), {600, 400, PixelFormat::rgba16, true}, "Card, \"A\"", std::vector(30, run));
    measurement.cache = CacheState::hot;
    measurement.copy_milliseconds = 0.5;
    measurement.status = CheckStatus::ok;
    return measurement;
}

using Records = ScratchTest;

TEST_F(Records, ComeBackAsTheyWereWrittenAlsoFromASpreadsheet) {
    Measurement live = raced("sobel:variant=tuned", 1);
    live.cache.reset();
    const QByteArray csv =
        timing_csv({{"=a,\n.png", raced("box:radius=3,variant=naive,threads=64", 2.5, {{"k", 2.5}})}, {"b", live}},
                   LaunchRows::include);
    for (const QByteArray& bytes :
         QByteArrayList{csv, "\xEF\xBB\xBF" + QByteArray(csv).replace("\r\n", "\n") + "\n\n"}) {
        const std::vector<Record> records = load_records(write("t.csv", bytes));
        ASSERT_EQ(records.size(), 1);
        const Record& record = records[0];
        EXPECT_EQ(record.image, "=a,\n.png");
        EXPECT_EQ(record.device, "Card, \"A\"");
        EXPECT_EQ(format_step(record.step()), "box:radius=3,threads=64");
        EXPECT_TRUE((record.input == ImageInfo{600, 400, PixelFormat::rgba16, true}));
        EXPECT_EQ(record.time.median, 2.5);
        EXPECT_EQ(record.value_of("radius"), 3);
        EXPECT_TRUE(record.measures(parse_step("box:radius=3")));
        EXPECT_FALSE(record.measures(parse_step("box:radius=4")));
        EXPECT_TRUE(record.measures(parse_step("box:radius=4"), "radius"));
    }
}

TEST_F(Records, AFaultyFileIsRefusedWithItsCause) {
    const QByteArray csv = timing_csv({{"a", raced("box:variant=naive", 2.5)}}, LaunchRows::omit);
    const auto cause = [&](const QByteArray& bytes) {
        return refusal<UsageError>([&] { load_records(write("t.csv", bytes)); });
    };
    EXPECT_TRUE(mentions(cause(QByteArray(csv).replace(',', ';')), {"t.csv", "commas"}));
    EXPECT_TRUE(mentions(cause(QByteArray(csv).replace(",600,", ",wide,")), {"row 2", "width", "'wide'"}));
    EXPECT_TRUE(mentions(cause(QByteArray(csv).replace(",hot,", ",live,")), {"no race"}));
}

TEST_F(Records, AReplayRacesTogetherWhatWasRacedTogether) {
    std::vector<TimingRow> rows;
    for (const char* step :
         {"box:variant=cpu", "box:variant=reference", "box:variant=naive", "box:radius=2,variant=cpu"})
        rows.push_back({"a", raced(step, 1)});
    const Replay replay = plan_replay(load_records(write("t.csv", timing_csv(rows, LaunchRows::omit))), Processor::cpu,
                                      default_max_pixels);
    ASSERT_EQ(replay.heats.size(), 2);
    EXPECT_EQ(replay.heats[0].options.variants, (std::vector<std::string>{"cpu", "reference"}));
    EXPECT_EQ(replay.heats[1].step.integer("radius"), 2);
    EXPECT_TRUE(mentions(replay.omissions.join('\n'), {"naive", "not repeated"}));
}

TEST(Explanations, StateOnlyWhatWasMeasured) {
    const Measurement fast =
        raced("box:variant=tuned", 1, {{"one", 1, 256, 100000, 32, 0, 1, OccupancyLimit::none, 1000, 0}});
    const Measurement slow = raced("box:variant=separable", 4,
                                   {{"across", 1, 256, 9, 8, 0, 1, OccupancyLimit::none, 9, 0},
                                    {"down", 3, 256, 1100, 128, 0, 0.25, OccupancyLimit::registers, 1000, 48}});
    EXPECT_EQ(compare_speeds(slow, fast), "tuned is 4.00 times as fast as separable: 1.00 ms against 4.00 ms.");
    EXPECT_EQ(explain(fast, {}),
              "tuned is slower than a plain copy, and times alone do not show why.\nProfiling it names the limit.\n"
              "  Time: 2.00 copies (ideal: 1)\n  Occupancy: at most 100% (ideal: over 50%)");
    EXPECT_TRUE(
        mentions(explain(slow, {}), {"Try fewer registers", "Launches: 2", "down, has 75%",
                                     "25% with its 128 registers", "Waves of blocks: 1.10", "48 bytes a thread"}));
    EXPECT_TRUE(mentions(compare_speeds(fast, raced("box:variant=naive", 1.001)), {"no clear difference"}));
    EXPECT_TRUE(mentions(explain(raced("box:variant=tuned", 0.55), {}), {"limited by memory", "Little is left"}));
}

TEST(Explanations, BlameTheCodeOnlyForWhatItCauses) {
    const Measurement tiled = raced("box:variant=naive", 9);
    Counters counters{.memory_busy = 0.006,
                      .l2_busy = 0.02,
                      .l1_busy = 0.35,
                      .compute_busy = 0.9,
                      .occupancy = 0.9,
                      .cycles = 3e6,
                      .instructions = 1e6,
                      .thread_instructions = 31e6,
                      .sectors = 1500,
                      .ideal_sectors = 1000,
                      .wavefronts = 1e6,
                      .ideal_wavefronts = 1e6};
    EXPECT_TRUE(mentions(explain(tiled, counters),
                         {"naive is limited by arithmetic", "Try fewer instructions", "the card's memory 0.6%",
                          "L1 cache and shared memory 35%", "1.00 times as many as with no bank conflict"}));
    counters.ideal_wavefronts = 1e5;
    EXPECT_EQ(find_bottleneck(tiled, counters), Bottleneck::bank_conflicts);
    counters.thread_instructions = 8e6;
    EXPECT_EQ(find_bottleneck(tiled, counters), Bottleneck::divergence);
    EXPECT_EQ(find_bottleneck(tiled, Counters{.l1_busy = 0.9, .sectors = 800, .ideal_sectors = 100}),
              Bottleneck::uncoalesced);
    EXPECT_EQ(find_bottleneck(tiled, Counters{.memory_busy = 0.2, .occupancy = 0.1}), Bottleneck::occupancy);
    EXPECT_EQ(find_bottleneck(tiled, Counters{.memory_busy = 0.2, .occupancy = 0.9}), Bottleneck::latency);
    EXPECT_EQ(find_bottleneck(tiled, Counters{.memory_busy = 0.9, .occupancy = 0.1}), Bottleneck::memory);
}

}  // namespace
}  // namespace warpshop
