#include <gtest/gtest.h>

#include <iostream>

#include "gpu/bench/verdict.h"
#include "gpu/filters/registry.h"
#include "tests/support/gpu.h"

namespace warpshop {
namespace {

class GpuRace : public testing::Test {
protected:
    void SetUp() override {
        WARPSHOP_NEED_GPU();
        gpu = cuda::open_backend(0);
    }

    std::unique_ptr<Backend> gpu;
};

TEST_F(GpuRace, AVariantBeatsItselfAtMostOnceInTwentyRaces) {
    // A long kernel on a large picture, and one so short that the timer's resolution shows.
    for (const auto& [id, info] : {std::pair("box", ImageInfo{5472, 3648}), std::pair("sobel", ImageInfo{640, 480})}) {
        Filter filter = *find_filter(id);
        filter.variants.push_back(find_variant(filter, "tuned"));
        filter.variants.back().id = "twin";
        const Image picture = make_noise(info, 1);
        Racetrack track(*gpu, picture.view());
        RaceOptions options{
            .variants = {"tuned", "twin"}, .caches = {CacheState::cold, CacheState::hot}, .seconds = 0.1};
        int cold_wins = 0;
        int hot_wins = 0;
        for (int i = 0; i < 20; ++i) {
            std::swap(options.variants[0], options.variants[1]);
            const Race race = track.race(Step(filter), options);
            ASSERT_NE(judge(race, CacheState::cold).runner_up, nullptr) << race.measurements.at(0).remark;
            cold_wins += judge(race, CacheState::cold).is_clear ? 1 : 0;
            hot_wins += judge(race, CacheState::hot).is_clear ? 1 : 0;
        }
        std::cout << id << ": a winner in " << cold_wins << " cold and " << hot_wins << " hot races of 20\n";
        EXPECT_LE(cold_wins, 1) << id;
        EXPECT_LE(hot_wins, 1) << id;
    }
}

TEST_F(GpuRace, AKernelThatSkipsTheLastRowIsCaught) {
    Filter filter = *find_filter("invert");
    filter.variants.push_back(find_variant(filter, "tuned"));
    filter.variants.back().id = "short";
    filter.variants.back().run = [](const Job& job) {
        Job shorter = job;
        --shorter.input.info.height;
        --shorter.output.info.height;
        find_variant(*find_filter("invert"), "tuned").run(shorter);
    };
    const Image picture = make_noise({1001, 777}, 1);
    const Race race = run_race(*gpu, picture.view(), Step(filter), {.variants = {"tuned", "short"}, .seconds = 0.02});
    EXPECT_EQ(race.measurements.at(0).status, CheckStatus::ok);
    EXPECT_EQ(race.measurements.at(1).status, CheckStatus::wrong);
    EXPECT_EQ(judge(race, CacheState::cold).fastest->step.variant, "tuned");
}

TEST_F(GpuRace, EveryVariantOfEveryFilterPassesAndDescribesItsLaunches) {
    const Image picture = make_noise({301, 203}, 1);
    Racetrack track(*gpu, picture.view());
    for (const Filter& filter : built_in_filters()) {
        const Race race = track.race(Step(filter), {.longest_reference_seconds = 0, .seconds = 0.002});
        EXPECT_TRUE(race.upload_milliseconds) << filter.id;
        for (const Measurement& measurement : race.measurements) {
            SCOPED_TRACE(format_step(measurement.step));
            EXPECT_NE(measurement.status, CheckStatus::wrong) << measurement.remark;
            EXPECT_GT(measurement.copy_milliseconds, 0);
            if (measurement.step.variant != "naive") continue;
            EXPECT_GT(measurement.launches.at(0).launch.registers, 0);
            EXPECT_GT(measurement.launches.at(0).launch.occupancy, 0);
        }
    }
}

}  // namespace
}  // namespace warpshop
