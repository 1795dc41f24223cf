// What cannot succeed is refused before the work, and what is under way can be stopped.

#include <QSize>

#include "tests/app/cli/cli_test.h"

namespace warpshop {
namespace {

using WholeJob = CliTest;

/// Hours of work on the test's pictures.
const QString endless = "$(printf -- '-f bilateral:radius=16,variant=reference %.0s' {1..900})";

TEST_F(WholeJob, NoStepsResultPassesTheLimit) {
    write_noise("in.bmp", {1000, 1000});
    EXPECT_TRUE(
        ends(shell("warpshop-cli apply in.bmp -o a.png -f resize:width=23000 -f resize:width=45000 -f resize:width=9"),
             2, {"45000 x 45000", "1000000000"}));
    const QString job = " in.bmp --max-pixels 1e6 -f resize:width=12000,height=8000";
    EXPECT_TRUE(ends(shell("warpshop-cli apply -o a.png" + job), 2, {"12000 x 8000", "1000000 pixels"}));
    EXPECT_TRUE(ends(shell("warpshop-cli batch --output-dir out" + job), 1, {"12000 x 8000"}));
    EXPECT_TRUE(ends(shell("warpshop-cli bench" + job), 2, {"12000 x 8000"}));
    EXPECT_TRUE(ends(shell("warpshop-cli apply in.bmp -o a.png -f crop:width=1 -f resize:width=1000000"), 2,
                     {"1000000 x 1000000000"}));
}

TEST_F(WholeJob, TheOutputIsCheckedBeforeTheWork) {
    write_noise("in.bmp", {17000, 8});
    EXPECT_TRUE(ends(shell("timeout 20 warpshop-cli apply in.bmp -o a.webp " + endless), 1, {"16383", "17000 x 8"}));
    EXPECT_TRUE(
        ends(shell("timeout 20 warpshop-cli batch in.bmp --output-dir out --extension webp " + endless), 1, {"16383"}));
    EXPECT_TRUE(ends(shell("timeout 20 warpshop-cli apply in.bmp -o gone/a.png " + endless), 1, {"does not exist"}));
    // Root may write anywhere, unless it gives that up.
    const QString plainly =
        "mkdir -p -m 555 shut; timeout 20 $([[ $UID == 0 ]] && echo setpriv --bounding-set=-dac_override) ";
    EXPECT_TRUE(
        ends(shell(plainly + "warpshop-cli apply in.bmp -o shut/a.png " + endless), 1, {"folder cannot be written"}));
    EXPECT_TRUE(ends(shell(plainly + "warpshop-cli batch in.bmp --output-dir shut " + endless), 1, {"read-only"}));
}

TEST_F(WholeJob, PagesAreNotSavedOverThemselves) {
    for (const QString name : {"a.tif", "a.webp", "a.ppm"}) {
        ASSERT_TRUE(ends(shell("convert -size 4x3 xc:red xc:blue xc:green " + name), 0));
        const QByteArray before = read(name);
        EXPECT_TRUE(ends(run({"apply", name, "-o", "./" + name, "-f", "invert"}), 1, {"several pages"}));
        EXPECT_EQ(read(name), before);
        EXPECT_TRUE(ends(run({"apply", name, "-o", "b.png"}), 0, {"only the first"}));
    }
}

TEST_F(WholeJob, OfTwoBatchesIntoOneFolderOnlyOneWritesEachFile) {
    write_noise("in/0.png", {200, 200});
    const Outcome outcome = shell(R"(for n in {1..59}; do cp in/0.png in/$n.png; done
        for step in invert flip; do warpshop-cli batch in/* --output-dir out -f $step 2>$step.log & done; wait
        cat *.log | grep -c 'out/[0-9]*\.png')");
    EXPECT_EQ(outcome.out, "60\n");
    EXPECT_EQ(files("out").size(), 60);
}

TEST_F(WholeJob, ANameThatIsNotUtf8FailsAlone) {
    write_noise("a.png");
    EXPECT_TRUE(ends(shell(R"(cp a.png $'\xe8.png'; cp a.png $'\xe9.png'
        warpshop-cli batch *.png --output-dir out; status=$?; rm $'\xe8.png' $'\xe9.png'; exit $status)"),
                     1, {"not UTF-8", "1 written, 2 failed"}));
    EXPECT_EQ(files("out"), QStringList("a.png"));
}

TEST_F(WholeJob, WebPresetFitsAndNeverEnlarges) {
    for (const auto& [from, to] :
         {std::pair{QSize(200, 150), QSize(200, 150)}, {{1500, 2000}, {1200, 1600}}, {{3200, 100}, {1600, 50}}}) {
        write_noise("in.bmp", {from.width(), from.height()});
        ASSERT_TRUE(ends(run({"apply", "in.bmp", "-o", "a.bmp", "--preset", "web-1600"}), 0));
        EXPECT_EQ(picture("a.bmp").info(), (ImageInfo{to.width(), to.height()}));
    }
}

TEST_F(WholeJob, AnInterruptEndsASlowSaveOrTrialAtOnce) {
    write_noise("in.bmp", {4000, 4000});
    for (const QString& job :
         {QString("-o a.webp --lossless"), QString("-o a.webp --quality 100"), "-o a.png " + endless}) {
        // The second signal, a kill, would come only if the first were not heeded in time.
        EXPECT_TRUE(ends(shell("timeout --preserve-status -s INT -k 3 1.5 warpshop-cli apply in.bmp " + job), 130))
            << job.toStdString();
        EXPECT_EQ(files(), QStringList("in.bmp"));
    }
}

}  // namespace
}  // namespace warpshop
