#include "gpu/bench/statistics.h"

#include <gtest/gtest.h>

#include <numeric>

namespace warpshop {
namespace {

Statistics steady(double milliseconds, size_t samples = 30) {
    return summarize(std::vector<double>(samples, milliseconds));
}

TEST(Statistics, MatchesFiguresWorkedOutByHand) {
    const Statistics time = summarize({4, 2, 9, 4, 5, 4, 7, 5});
    EXPECT_EQ(time.samples, 8);
    EXPECT_DOUBLE_EQ(time.median, 4.5);
    EXPECT_DOUBLE_EQ(time.minimum, 2);
    EXPECT_NEAR(time.p95, 8.3, 1e-12);
    EXPECT_NEAR(time.noise, 2.13809 / 5, 1e-6);
    EXPECT_EQ(steady(3, 1).noise, 0);
    EXPECT_EQ(summarize({}).samples, 0);
}

TEST(Statistics, StraySamplesLeaveTheMediansInterval) {
    std::vector<double> times(100);
    std::iota(times.begin(), times.end(), 1);
    times.back() = 1e6;
    const Statistics time = summarize(times);
    EXPECT_EQ(time.median_low, 37);
    EXPECT_EQ(time.median_high, 64);
}

TEST(Statistics, AWinNeedsMoreThanDriftResolutionAndChance) {
    EXPECT_TRUE(clearly_faster(steady(1), steady(1.05)));
    EXPECT_FALSE(clearly_faster(steady(1.05), steady(1)));
    EXPECT_FALSE(clearly_faster(steady(1), steady(1.01)));
    EXPECT_FALSE(clearly_faster(steady(0.004), steady(0.005)));
    EXPECT_FALSE(clearly_faster(summarize({1, 1, 1, 1, 3}), steady(2)));
    EXPECT_FALSE(clearly_faster(steady(1), steady(2, 1)));
    EXPECT_TRUE(clearly_faster(steady(1), steady(100, 1)));
}

}  // namespace
}  // namespace warpshop
