#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <random>
#include <set>

#include "gpu/bench/baseline.h"
#include "gpu/bench/sweep.h"
#include "gpu/bench/verdict.h"
#include "gpu/core/error.h"
#include "gpu/cpu/backend.h"
#include "gpu/filters/registry.h"
#include "tests/gpu/bench/scripted_backend.h"

namespace warpshop {
namespace {

constexpr CacheState cold = CacheState::cold;

void run_true_box(const Job& job) { find_variant(*find_filter("box"), "cpu").run(job); }

void spoil_last_pixel(const Job& job) {
    run_true_box(job);
    job.output.row(job.output.info.height - 1)[job.output.info.row_bytes() - 2] ^= std::byte{1};
}

class ScriptedRace : public testing::Test {
protected:
    Race race(std::vector<std::string> variants, const RaceControl& control = {}) {
        options.variants = std::move(variants);
        return run_race(gpu, picture.view(), step, options, control);
    }
    Variant& variant(std::string_view id) { return box.variants.at(&find_variant(box, id) - box.variants.data()); }

    test::ScriptedBackend gpu;
    Filter box = test::on_host("box");
    Step step{box};
    Image picture = make_noise({24, 10}, 1);
    /// Scripted times settle long before this, however busy the machine is.
    RaceOptions options{.seconds = 60};
};

TEST(Baseline, AllowsFloatsWhatTheFilterDeclares) {
    const Step step = parse_step("lens");
    Image picture(ImageInfo{24, 10, PixelFormat::gray32f});
    std::fill_n(picture.view().row(0), picture.view().pitch * 10, std::byte{});
    Variant variant = find_variant(*step.filter, "cpu");
    variant.role = Role::tuned;
    Baseline baseline;
    baseline.compute(picture.view(), step, {});
    for (const auto& [error, status] : {std::pair(2e-4F, CheckStatus::ok), std::pair(2e-3F, CheckStatus::wrong)}) {
        std::memcpy(picture.view().row(0), &error, sizeof error);
        EXPECT_EQ(baseline.check({&variant, step}, picture.view()).status, status);
    }
}

TEST_F(ScriptedRace, RanksVariantsAndRelatesThemToACopyOfTheSameTraffic) {
    gpu.milliseconds = {{"naive", 8}, {"rolling", 4}, {"tuned", 2}};
    const Race result = race({"naive", "auto", "rolling"});
    const Verdict verdict = judge(result, cold);
    ASSERT_TRUE(verdict.is_clear);
    const Measurement& tuned = *verdict.fastest;
    EXPECT_EQ(tuned.step.variant, "tuned");
    EXPECT_EQ(verdict.runner_up->step.variant, "rolling");
    EXPECT_EQ(tuned.status, CheckStatus::ok);
    EXPECT_EQ(tuned.max_difference, 0);
    EXPECT_EQ(tuned.device, "Scripted GPU");
    EXPECT_EQ(tuned.times_copy(), 4);
    EXPECT_DOUBLE_EQ(tuned.gigabytes_per_second(), 2 * 960 / 2e-3 / 1e9);
    EXPECT_DOUBLE_EQ(tuned.megapixels_per_second(), 240 / 2e-3 / 1e6);
    ASSERT_EQ(tuned.launches.size(), 2);
    EXPECT_EQ(tuned.launches[1].time.median, 1.5);
    EXPECT_EQ(gpu.copied_bytes, 960);
    EXPECT_TRUE(result.upload_milliseconds && result.download_milliseconds);
}

TEST_F(ScriptedRace, TheCopyEndsOnAWholePage) {
    picture = make_noise({101, 33, PixelFormat::rgba8}, 1);
    race({"tuned"});
    EXPECT_EQ(gpu.copied_bytes, 3 * 4096);
}

TEST_F(ScriptedRace, TheCopyMovesTheMeanOfInputAndOutput) {
    const Filter grayscale = test::on_host("grayscale");
    step = Step(grayscale);
    race({"tuned"});
    EXPECT_EQ(gpu.copied_bytes, (960 + 240) / 2);

    const Filter channels = test::on_host("channels");
    step = Step(channels);
    step.set("blue", "off");
    picture = make_noise({24, 10, PixelFormat::gray8}, 1);
    EXPECT_FALSE(race({"tuned"}).has_wrong_result());
    EXPECT_EQ(gpu.copied_bytes, (240 + 960) / 2);
}

TEST_F(ScriptedRace, VariantsTakeTurnsAndEachColdRunFollowsAFlush) {
    race({"naive", "tuned"});
    // The last round: a flush and a run for the two variants and the copy.
    const std::vector<std::string> round(gpu.log.end() - 6, gpu.log.end());
    EXPECT_EQ((std::set{round[0], round[2], round[4]}), std::set<std::string>{"cold"});
    EXPECT_EQ((std::set{round[1], round[3], round[5]}), (std::set<std::string>{"copy", "naive", "tuned"}));
}

TEST_F(ScriptedRace, AHotRunFollowsARunOfTheSameVariant) {
    gpu.disturb = [&](const Step& ran, double time) {
        return gpu.log.size() > 2 && gpu.log[gpu.log.size() - 3] == ran.variant ? time : 100;
    };
    options.caches = {CacheState::hot};
    for (const Measurement& measurement : race({"naive", "tuned"}).measurements) EXPECT_EQ(measurement.time.p95, 1);
    EXPECT_EQ(std::count(gpu.log.begin(), gpu.log.end(), "cold"), 0);
}

TEST_F(ScriptedRace, WarmUpIsNotCountedAndNoiseTakesMoreSamples) {
    int runs = 0;
    gpu.disturb = [&](const Step&, double time) { return ++runs <= 2 ? 500 : time; };
    const Statistics quiet = race({"tuned"}).measurements.at(0).time;
    EXPECT_EQ(quiet.noise, 0);
    gpu.disturb = [&](const Step&, double time) { return time + 0.01 * (++runs % 7); };
    EXPECT_GT(race({"tuned"}).measurements.at(0).time.samples, quiet.samples);
}

TEST_F(ScriptedRace, AVariantRarelyBeatsItselfUnderNoiseAndDrift) {
    std::mt19937 random(7);
    std::lognormal_distribution<double> jitter(0, 0.03);
    double clock = 0;
    gpu.disturb = [&](const Step& ran, double time) {
        // Clocks that sag, a slower run after every change of variant, and a stall now and then.
        const bool has_changed = gpu.log.size() > 2 && gpu.log[gpu.log.size() - 3] != ran.variant;
        return time * jitter(random) * (1 + 0.1 * std::sin(++clock / 300)) * (has_changed ? 1.03 : 1) *
               (random() % 20 == 0 ? 3 : 1);
    };
    step.set("radius", 0.0);
    picture = make_noise({2, 2}, 1);
    int wins = 0;
    for (int i = 0; i < 10; ++i) {
        wins += judge(race({"naive", "tuned"}), cold).is_clear ? 1 : 0;
        wins += judge(race({"tuned", "naive"}), cold).is_clear ? 1 : 0;
    }
    EXPECT_LE(wins, 1);
    gpu.milliseconds["naive"] = 1.15;
    EXPECT_TRUE(judge(race({"naive", "tuned"}), cold).is_clear);
}

TEST_F(ScriptedRace, AWrongVariantIsMarkedAndCannotWin) {
    variant("naive").run = spoil_last_pixel;
    gpu.milliseconds = {{"naive", 0.1}, {"rolling", 4}};
    const Race result = race({"naive", "tuned", "rolling"});
    EXPECT_TRUE(result.has_wrong_result());
    EXPECT_EQ(result.measurements[0].status, CheckStatus::wrong);
    EXPECT_EQ(result.measurements[0].max_difference, 1);
    EXPECT_EQ(judge(result, cold).fastest->step.variant, "tuned");
    EXPECT_EQ(ranking(result, cold).back()->step.variant, "naive");
}

TEST_F(ScriptedRace, AVariantThatWritesNothingDoesNotInheritARightResult) {
    variant("naive").run = [](const Job&) {};
    for (const PixelFormat format : {PixelFormat::gray8, PixelFormat::rgba16, PixelFormat::gray32f}) {
        picture = make_noise({24, 10, format}, 1);
        const Race result = race({"tuned", "naive"});
        EXPECT_EQ(result.measurements[0].status, CheckStatus::ok);
        EXPECT_EQ(result.measurements[1].status, CheckStatus::wrong) << format_name(format);
    }
}

TEST_F(ScriptedRace, AWrongCpuVariantVouchesForNothing) {
    variant("cpu").run = spoil_last_pixel;
    variant("tuned").run = spoil_last_pixel;
    const Race result = race({"tuned"});
    EXPECT_TRUE(result.has_wrong_result());
    EXPECT_EQ(result.measurements[0].status, CheckStatus::unchecked);
    EXPECT_EQ(judge(result, cold).fastest, nullptr);
}

TEST_F(ScriptedRace, AnotherFormulaIsTimedButNotRanked) {
    variant("naive").run = spoil_last_pixel;
    variant("naive").tolerance = [](const Step&, const ImageInfo&) { return Tolerance{.other_formula = true}; };
    gpu.milliseconds["naive"] = 0.1;
    const Race result = race({"naive", "tuned"});
    EXPECT_FALSE(result.has_wrong_result());
    EXPECT_EQ(result.measurements[0].status, CheckStatus::unchecked);
    EXPECT_EQ(judge(result, cold).fastest->step.variant, "tuned");
}

TEST_F(ScriptedRace, RacingAllSkipsWithReasonsAndNeverCallsTheCpuAGpu) {
    step.set("radius", 40.0);
    options = {.longest_reference_seconds = 0, .seconds = 0.01};
    const Race result = race({});
    ASSERT_EQ(result.skipped.size(), 2);
    EXPECT_EQ(result.skipped[0].variant, "naive");
    EXPECT_TRUE(result.skipped[0].reason.starts_with("above radius 32")) << result.skipped[0].reason;
    EXPECT_EQ(result.skipped[1].variant, "reference");
    EXPECT_EQ(result.measurements.back().step.variant, "cpu");
    EXPECT_EQ(result.measurements.back().device, "CPU");
    EXPECT_NE(result.measurements.back().copy_milliseconds, test::ScriptedBackend::copy_milliseconds);
    EXPECT_THROW(race({"naive"}), UsageError);
}

TEST_F(ScriptedRace, ALaunchShapeGoesToThoseThatTakeIt) {
    step.threads = 96;
    const Race result = race({"naive", "tuned"});
    EXPECT_EQ(result.measurements[0].step.threads, 96);
    EXPECT_EQ(result.measurements[1].step.threads, 0);
    EXPECT_THROW(race({"tuned"}), UsageError);
}

TEST_F(ScriptedRace, ProgressRisesAndAStopEndsTheRunAtOnce) {
    std::vector<double> reported;
    options.caches = {cold, CacheState::hot};
    race({"naive", "tuned"}, {.progress = [&](double done, const std::string&) { reported.push_back(done); }});
    EXPECT_TRUE(std::is_sorted(reported.begin(), reported.end()));
    EXPECT_GT(reported.back(), 0.5);
    EXPECT_LE(reported.back(), 1);

    std::stop_source stop;
    int runs = 0;
    gpu.disturb = [&](const Step&, double time) {
        if (++runs == 50) stop.request_stop();
        return time;
    };
    EXPECT_THROW(race({"naive", "tuned"}, {stop.get_token()}), Cancelled);
    EXPECT_EQ(runs, 50);
}

TEST_F(ScriptedRace, ASweepShowsACrossoverAndAllocatesOnce) {
    gpu.disturb = [](const Step& ran, double) { return ran.variant == "naive" ? ran.number("radius") : 4; };
    options.variants = {"naive", "rolling"};
    const Sweep sweep = run_sweep(gpu, picture.view(), step, "radius", {1.0, 16.0, 64.0}, options);
    EXPECT_EQ(judge(sweep.points[0].race, cold).fastest->step.variant, "naive");
    EXPECT_EQ(judge(sweep.points[1].race, cold).fastest->step.variant, "rolling");
    EXPECT_EQ(sweep.points[2].race.skipped.at(0).variant, "naive");
    EXPECT_EQ(gpu.allocations, 2);
}

TEST_F(ScriptedRace, ABadSweepIsRefusedBeforeAnyRun) {
    options.variants = {"tuned"};
    for (const char* parameter : {"radius", "threads", "variant", "sigma"}) {
        EXPECT_THROW(run_sweep(gpu, picture.view(), step, parameter, {1.0, 1024.0}, options), UsageError) << parameter;
    }
    EXPECT_TRUE(gpu.log.empty());
}

TEST_F(ScriptedRace, RangesSpreadAsSuitsTheParameter) {
    using Values = std::vector<Value>;
    EXPECT_EQ(sweep_values(swept_parameter(step, "radius"), 1, 64),
              (Values{1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 11.0, 16.0, 23.0, 32.0, 45.0, 64.0}));
    EXPECT_EQ(sweep_values(swept_parameter(step, "radius"), 4, 1), (Values{1.0, 2.0, 3.0, 4.0}));
    EXPECT_EQ(sweep_values(swept_parameter(step, "radius"), 5, 5), (Values{5.0}));
    EXPECT_EQ(sweep_values(swept_parameter(step, "threads"), 32, 200), (Values{32.0, 64.0, 128.0, 200.0}));
    EXPECT_EQ(sweep_values(swept_parameter(parse_step("rotate"), "angle"), 0, 360).at(1), Value(30.0));
}

TEST(CpuRace, EveryFilterPassesItsCheck) {
    std::vector<Step> steps = {parse_step("crop:x=299,y=150"), parse_step("resize:width=900"),
                               parse_step("rotate:angle=33,size=crop"), parse_step("box:radius=1000")};
    for (const Filter& filter : built_in_filters()) steps.emplace_back(filter);
    const Image picture = make_noise({300, 151, PixelFormat::rgba8, true}, 2);
    const auto backend = cpu::open_backend();
    Racetrack track(*backend, picture.view());
    for (const Step& step : steps) {
        const Race race = track.race(step, {.variants = {"auto"}, .caches = {CacheState::hot}, .seconds = 0.001});
        EXPECT_EQ(race.measurements.at(0).status, CheckStatus::ok) << format_step(step) << race.baseline_fault;
        EXPECT_FALSE(race.upload_milliseconds);
    }
}

}  // namespace
}  // namespace warpshop
