#include "app/batch/head_start.h"

#include <tbb/info.h>

#include <latch>

#include "tests/app/scratch_test.h"

namespace warpshop {
namespace {

using HeadStarting = ScratchTest;

TEST_F(HeadStarting, LoadsTheLaterFilesAndLeavesAFailureToItsTurn) {
    if (tbb::info::default_concurrency() < 2) GTEST_SKIP() << "no core is idle";
    write_noise("a.png");
    EditFinder finder;
    std::latch begun(3);
    HeadStart head_start(2, 5, SIZE_MAX, [&](size_t index) {
        begun.count_down();
        // The output's folder is made only once the batch is sure to run.
        PictureJob job(path(index == 3 ? "missing.png" : "a.png"), path("new/b.png"), {}, finder, nullptr, {});
        job.load(true);
        return job;
    });
    EXPECT_FALSE(head_start.take(1));
    begun.wait();
    EXPECT_TRUE(head_start.take(2));
    EXPECT_FALSE(head_start.take(3));
    EXPECT_TRUE(head_start.take(4));
}

}  // namespace
}  // namespace warpshop
