#include "app/batch/batch.h"

#include <future>

#include "app/batch/budget.h"
#include "gpu/core/compare.h"
#include "gpu/filters/registry.h"
#include "tests/app/scratch_test.h"

namespace warpshop {
namespace {

class Batch : public ScratchTest {
protected:
    BatchRequest request(const QStringList& names, const QString& folder = "out", const QString& extension = {}) const {
        BatchRequest made{.output_folder = path(folder), .extension = extension};
        for (const QString& name : names) made.inputs << path(name);
        made.treatment.stack.steps = {parse_step("invert")};
        return made;
    }
    QStringList write_pictures(int count) const {
        QStringList names;
        for (int index = 0; index < count; ++index) {
            names << QString("%1.pgm").arg(index);
            write_noise(names.back(), {5 + index, 7, PixelFormat::gray8}, index);
        }
        return names;
    }
    QString clash(const QStringList& names, const QString& folder, const QString& extension = {}) const {
        BatchRequest clashing = request(names, folder, extension);
        clashing.overwrite = true;
        return refusal([&] { run_batch(clashing, {}); });
    }
};

TEST_F(Batch, NamesEachOutputAfterItsInput) {
    const auto output = [&](const QString& input, const QString& extension) {
        return QFileInfo(plan_batch(request({input}, "out", extension)).at(0).output).fileName().toStdString();
    };
    EXPECT_EQ(output("a/IMG.1.JPG", ""), "IMG.1.JPG");
    EXPECT_EQ(output("a/IMG.1.JPG", "webp"), "IMG.1.webp");
    EXPECT_EQ(output("a.gif", ""), "a.png");
    EXPECT_EQ(output("scan", ".TIF"), "scan.TIF");
    EXPECT_EQ(output(":a.png", ""), ":a.png");
    for (const QString extension : {"gif", ".", "x/../a.png"}) EXPECT_THROW(output("a.png", extension), UsageError);
}

TEST_F(Batch, RefusesClashesUnderAnyNameBeforeWriting) {
    for (const QString name : {"first.png", "a.png", "a.tif", "sub/a.png"}) write_noise(name);
    ASSERT_TRUE(QFile::link(path("sub"), path("folder-link")));
    ASSERT_TRUE(QFile::link(path("a.tif"), path("sub/first.png")));
    ASSERT_TRUE(QFile::link(path("sub/c.png"), path("sub/b.png")));
    const QStringList before = files() + files("sub");
    EXPECT_TRUE(mentions(clash({"b.png", "c.png"}, "sub"), {"both"}));
    EXPECT_TRUE(mentions(clash({"a.tif", "sub/a.png"}, "folder-link"), {"replace the input"}));
    EXPECT_TRUE(mentions(clash({"first.png", "a.tif"}, "sub"), {"replace the input", "a.tif"}));
    BatchRequest roundabout = request({"a.png"});
    roundabout.output_folder += "/..";
    EXPECT_THROW(plan_batch(roundabout), UsageError);
    EXPECT_EQ(files() + files("sub"), before);
}

TEST_F(Batch, EachFileGetsItsOwnResultAndOneReport) {
    const QStringList names = write_pictures(30);
    BatchRequest job = request(names);
    job.treatment.stack.steps.push_back(parse_step("crop:x=6"));
    QStringList errors;
    int reports = 0;
    const BatchSummary summary = run_batch(job, [&](const BatchReport& report) {
        EXPECT_EQ(report.finished, ++reports);
        EXPECT_EQ(report.total, 30);
        errors << report.error;
    });
    EXPECT_EQ(reports, 30);
    // The first two are too narrow for the crop.
    EXPECT_EQ(std::tuple(summary.written, summary.failed, summary.cancelled), std::tuple(28, 2, 0));
    EXPECT_TRUE(mentions(errors.join(' '), {"/0.pgm", "/1.pgm", "crop"}));
    Engine engine({.device = {DeviceChoice::Kind::cpu}});
    for (const QString& name : names.mid(2)) {
        const Image expected = engine.apply(picture(name), job.treatment.stack);
        EXPECT_EQ(difference(picture("out/" + name).view(), expected.view()).differing_pixels, 0U);
    }
}

TEST_F(Batch, AStopLeavesOnlyTheFilesReported) {
    const std::stop_source stop;
    const BatchSummary summary = run_batch(
        request(write_pictures(300)), [&](const BatchReport&) { stop.request_stop(); }, stop.get_token());
    EXPECT_GT(summary.cancelled, 0);
    EXPECT_EQ(summary.written + summary.cancelled, 300);
    EXPECT_EQ(files("out").size(), summary.written);
}

TEST_F(Batch, StartsCudaOnlyWhereItIsWanted) {
    BatchRequest job = request(write_pictures(2));
    int starts = 0;
    job.treatment.engine.open_device = [&](int, size_t) -> std::unique_ptr<Backend> {
        ++starts;
        throw DeviceError("no card");
    };
    job.treatment.engine.device.kind = DeviceChoice::Kind::cuda;
    EXPECT_THROW(run_batch(job, {}), DeviceError);
    EXPECT_FALSE(files().contains("out"));
    job.treatment.engine.device.kind = DeviceChoice::Kind::automatic;
    EXPECT_EQ(run_batch(job, {}).written, 2);
    EXPECT_EQ(starts, 1);
}

TEST(Budgets, AClaimWaitsUntilItFitsOrIsStopped) {
    using namespace std::chrono_literals;
    Budget budget(100);
    const std::stop_source stop;
    const auto claim = [&](size_t bytes) {
        return std::async(std::launch::async,
                          [&, bytes] { const Budget::Claim held(budget, bytes, stop.get_token()); });
    };
    auto first = std::make_unique<Budget::Claim>(budget, 60, std::stop_token());
    claim(40).get();
    auto oversized = claim(1000);
    EXPECT_EQ(oversized.wait_for(50ms), std::future_status::timeout);
    first.reset();
    oversized.get();

    const Budget::Claim all(budget, 100, {});
    auto waiting = claim(1);
    stop.request_stop();
    EXPECT_THROW(waiting.get(), Cancelled);
}

}  // namespace
}  // namespace warpshop
