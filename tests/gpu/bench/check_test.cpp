#include <gtest/gtest.h>

#include "gpu/bench/check.h"
#include "gpu/bench/sweep.h"
#include "gpu/bench/verdict.h"
#include "gpu/core/error.h"
#include "tests/gpu/bench/hosted_variant.h"

namespace warpshop::test {
namespace {

class UsersVariant : public testing::Test {
protected:
    Step step_that_errs(const std::function<bool(const Job&)>& errs) {
        box = on_host("box");
        box.variants.push_back(hosted_variant("mine", errs));
        return with_variant(Step(box), "mine");
    }
    CheckResult verdict(const Step& step) { return check_step(gpu, picture.view(), step, {}); }
    static int constant(const Step& step, const char* id) { return step.tuning.contains(id) ? step.tuning.at(id) : 0; }

    Filter box;
    ScriptedBackend gpu;
    const Image picture = make_noise({48, 32}, 1);
};

TEST_F(UsersVariant, IsCheckedOnceAndToldWhatOn) {
    const Step step = step_that_errs({});
    const CheckResult first = verdict(step);
    EXPECT_EQ(first.status, CheckStatus::ok);
    for (const char* words :
         {"radius 0 to 32 (33 values)", "HIGH 4 to 16 (3 values)", "border (3 values)", "alpha", "no tool"})
        EXPECT_NE(first.remark.find(words), std::string::npos) << first.remark;
    gpu.log.clear();
    EXPECT_EQ(verdict(step).remark, first.remark);
    EXPECT_LT(gpu.log.size(), 10);
}

TEST_F(UsersVariant, IsWrongIfItErrsAnywhereInWhatItDeclares) {
    const std::vector<std::pair<const char*, std::function<bool(const Job&)>>> faults{
        {"radius=23", [](const Job& job) { return job.step.integer("radius") == 23; }},
        {"border=wrap", [](const Job& job) { return job.step.text("border") == "wrap"; }},
        {"radius=32,HIGH=8,WIDE=64",
         [](const Job& job) {
             return job.step.integer("radius") == 32 && job.step.text("border") == "clamp" &&
                    constant(job.step, "HIGH") == 8 && constant(job.step, "WIDE") == 64;
         }},
        {"with alpha", [](const Job& job) { return job.input.info.has_alpha; }},
        {"white", [](const Job& job) { return *job.output.row<uint32_t>(0) == ~0U; }},
        {"1 x 1", [](const Job& job) { return job.input.info.pixels() == 1; }}};
    for (const auto& [words, errs] : faults) {
        const CheckResult result = verdict(step_that_errs(errs));
        EXPECT_TRUE(result.is_wrong());
        EXPECT_NE(result.remark.find(words), std::string::npos) << result.remark;
    }
    EXPECT_FALSE(verdict(step_that_errs([](const Job& job) { return job.step.integer("radius") > 32; })).is_wrong());
}

TEST_F(UsersVariant, StaysWrongAfterAFaultInARaceUnlessTheHeaderLacksItsValues) {
    const Step step =
        step_that_errs([](const Job& job) { return job.input.info.width == 50 || constant(job.step, "HIGH") == 5; });
    Step undeclared = step;
    undeclared.set("HIGH", 5.0);
    EXPECT_TRUE(verdict(undeclared).is_wrong());
    EXPECT_FALSE(verdict(step).is_wrong());
    EXPECT_TRUE(run_race(gpu, make_noise({50, 9}, 1).view(), step, {.variants = {"mine"}}).has_wrong_result());
    EXPECT_NE(verdict(step).remark.find("on a picture of 50 x 9"), std::string::npos);
}

TEST_F(UsersVariant, IsTunedOverEveryCombination) {
    const Step step = step_that_errs({});
    gpu.disturb = [](const Step& run, double time) {
        return time + std::abs(constant(run, "HIGH") - 8) + std::abs(constant(run, "WIDE") - 64);
    };
    const Race race = run_race(gpu, picture.view(), step, tuning_options(step, {}));
    EXPECT_EQ(race.measurements.size(), 6);
    EXPECT_EQ(format_setup(judge_setups({&race}, CacheState::cold, "mine").fastest->step), "HIGH=8,WIDE=64");
    EXPECT_THROW(tuning_options(Step(box), {}), UsageError);

    const Sweep sweep =
        run_sweep(gpu, picture.view(), Step(box), "HIGH", {4.0, 8.0, 16.0}, {.variants = {"tuned", "mine"}});
    const std::string swept = swept_variant(sweep, Step(box), CacheState::cold);
    EXPECT_EQ(format_step(judge_setups(sweep.races(), CacheState::cold, swept).fastest->step),
              "box:variant=mine,HIGH=8");
}

}  // namespace
}  // namespace warpshop::test
