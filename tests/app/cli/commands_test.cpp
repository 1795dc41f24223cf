#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include "gpu/filters/registry.h"
#include "tests/app/cli/cli_test.h"

namespace warpshop {
namespace {

using BatchCommand = CliTest;

TEST_F(BatchCommand, ReportsABadFileAndGoesOn) {
    write_noise("a.png");
    write("bad.png", "no picture");
    write("[b,c]", read("a.png"));
    write("-d.png", read("a.png"));
    const Outcome outcome = run({"batch", "a.png", "bad.png", "[b,c]", "gone.png", "--output-dir", "new/out",
                                 "--extension", ".tif", "-f", "invert"});
    EXPECT_TRUE(ends(outcome, 1, {"bad.png", "gone.png", "2 written, 2 failed"}));
    EXPECT_TRUE(ends(run({"batch", "--output-dir", "new/out", "--", "a.png", "-d.png"}), 0));
    EXPECT_EQ(files("new/out"), (QStringList{"-d.png", "[b,c].tif", "a.png", "a.tif"}));
    EXPECT_TRUE(
        ends(shell("warpshop-cli apply a.png -f invert -o one.png && warpshop-cli compare one.png new/out/a.tif"), 0));
}

TEST_F(BatchCommand, ReplacesOnlyWithOverwriteAndNeverAnInput) {
    write_noise("a.png");
    write("out/a.png", "old");
    EXPECT_TRUE(ends(run({"batch", "a.png", "--output-dir", "out"}), 1, {"out/a.png", "exists"}));
    EXPECT_EQ(read("out/a.png"), "old");
    EXPECT_TRUE(ends(run({"batch", "a.png", "--output-dir", "out", "--overwrite"}), 0));
    EXPECT_NE(read("out/a.png"), "old");
    EXPECT_TRUE(ends(run({"batch", "a.png", "--output-dir", ".", "--overwrite"}), 2, {"a.png", "input"}));
    EXPECT_EQ(files(), (QStringList{"a.png", "out"}));
}

TEST_F(BatchCommand, ASignalStopsItAndLeavesOnlyWholeFiles) {
    write_noise("a.png", {200, 150});
    const Outcome outcome = shell(R"(
        tee {1..300}.png <a.png >/dev/null
        warpshop-cli batch [0-9]*.png --output-dir out -f median:radius=3,variant=reference --device cpu &
        until [[ -e out/1.png ]] || ! kill -0 $!; do sleep 0.01; done
        kill -TERM $!
        wait $!)");
    EXPECT_TRUE(ends(outcome, 128 + 15, {"cancelled"}));
    EXPECT_LT(files("out").size(), 300);
    for (const QString& name : files("out")) EXPECT_EQ(read("out/" + name), read("out/1.png")) << name.toStdString();
}

using CompareCommand = CliTest;

TEST_F(CompareCommand, PrintsThreeFiguresAndTellsByItsStatus) {
    write("a.pgm", "P2 2 2 255 10 20 30 40\n");
    write("b.pgm", "P2 2 2 255 10 20 30 50\n");
    write("wide.pgm", "P2 4 1 255 10 20 30 40\n");
    const Outcome same = run({"compare", "a.pgm", "a.pgm"});
    EXPECT_TRUE(ends(same, 0));
    EXPECT_EQ(same.out.toStdString(), "max_difference: 0\ndiffering_pixels: 0\npsnr_db: inf\n");
    const Outcome other = run({"compare", "a.pgm", "b.pgm"});
    EXPECT_TRUE(ends(other, 1));
    // 10 log10(255^2 / 25)
    EXPECT_EQ(other.out.toStdString(), "max_difference: 10\ndiffering_pixels: 1\npsnr_db: 34.15\n");
    EXPECT_TRUE(ends(run({"compare", "a.pgm", "wide.pgm"}), 1, {"2x2", "4x1"}));
    EXPECT_TRUE(ends(run({"compare", "a.pgm", "gone.pgm"}), 2, {"gone.pgm"}));
    EXPECT_TRUE(ends(run({"compare", "a.pgm"}), 2));
}

using Program = CliTest;

TEST_F(Program, DescribesItself) {
    EXPECT_TRUE(mentions(run({"--version"}).out, {"warpshop-cli ", "CUDA"}));
    EXPECT_TRUE(mentions(run({"devices"}).out, {"cpu: ", "\ncuda:"}));
    EXPECT_TRUE(mentions(run({"filters"}).out, {"box: ", "radius=14", "0 to 1000", "rolling"}));
    EXPECT_TRUE(mentions(run({"filters", "rotate"}).out, {"counter-clockwise", "texture"}));
    EXPECT_TRUE(ends(run({"--help"}), 0));
    EXPECT_TRUE(ends(run({}), 2, {"apply"}));
    EXPECT_TRUE(ends(run({"aply"}), 2, {"aply"}));
    EXPECT_TRUE(ends(run({"filters", "swirl"}), 2, {"swirl"}));
    EXPECT_TRUE(ends(shell("warpshop-cli filters >/dev/full"), 1, {"standard output"}));
}

TEST_F(Program, ListsTheFiltersAsJson) {
    const QJsonArray filters = QJsonDocument::fromJson(run({"filters", "--json"}).out.toUtf8()).array();
    ASSERT_EQ(static_cast<size_t>(filters.size()), built_in_filters().size());
    const QJsonValue box = filters[find_filter("box").get() - built_in_filters().data()];
    EXPECT_EQ(box.toObject().keys(), (QStringList{"help", "id", "label", "parameters", "variants"}));
    EXPECT_TRUE(box["variants"].toArray().contains("rolling"));
    const QJsonValue radius = box["parameters"][0];
    EXPECT_EQ(radius["id"], "radius");
    EXPECT_EQ(radius["type"], "integer");
    EXPECT_EQ((QJsonArray{radius["default"], radius["min"], radius["max"]}), (QJsonArray{14, 0, 1000}));
    EXPECT_EQ(box["parameters"][2]["choices"].toArray(), (QJsonArray{"clamp", "mirror", "wrap"}));
}

using Manual = CliTest;

TEST_F(Manual, TheFiltersPageIsCurrent) {
    EXPECT_TRUE(run({"filters", "--markdown"}).out.toUtf8() == read(":/project/docs/filters.md"))
        << "run: warpshop-cli filters --markdown > docs/filters.md";
}

TEST_F(Manual, NamesEverySubcommandAndOption) {
    const auto matches = [](const QString& pattern, const QString& text) {
        QStringList found;
        for (const auto& match : QRegularExpression(pattern).globalMatch(text)) found << match.captured(1);
        return found;
    };
    const QStringList subcommands = matches("\n  ([a-z]+)  ", run({"--help"}).out);
    ASSERT_TRUE(subcommands.contains("apply"));
    QStringList words = subcommands;
    for (const QString& subcommand : subcommands)
        words += matches("\n  (?:-.,)?(--[a-z-]+)", run({subcommand, "--help"}).out);
    ASSERT_TRUE(words.contains("--quality"));
    EXPECT_TRUE(mentions(read(":/project/docs/command-line.md"), words));
    EXPECT_TRUE(mentions(read(":/project/app/cli/man/warpshop-cli.1").replace("\\-", "-"), words));
}

class Completion : public CliTest {
protected:
    /// What bash would put in place of the text after the last space, `:` or `=`.
    std::string offers(const QString& typed) const {
        write("completion.bash", read(":/project/app/cli/completion.bash"));
        const QString script = R"sh(source completion.bash
            COMP_LINE="warpshop-cli $1" COMP_POINT=${#COMP_LINE}
            _warpshop_cli warpshop-cli "${COMP_LINE##*[ :=]}" 2>/dev/null
            echo -n "${COMPREPLY[*]}")sh";
        return shell(script, {typed}).out.toStdString();
    }
};

TEST_F(Completion, KnowsSubcommandsOptionsFiltersAndParameters) {
    EXPECT_EQ(offers("app"), "apply");
    EXPECT_EQ(offers("batch --o"), "--output-dir --overwrite --output-profile");
    EXPECT_EQ(offers("apply --strip "), "none gps private all");
    EXPECT_EQ(offers("apply --preset bl"), "black-and-white");
    EXPECT_EQ(offers("filters so"), "sobel");
    EXPECT_EQ(offers("apply a.png -f ga"), "gain gaussian");
    EXPECT_EQ(offers("apply a.png -f box:i"), "iterations=");
    EXPECT_EQ(offers("apply a.png -f box:radius=2,bo"), "2,border=");
    EXPECT_EQ(offers("apply a.png -f box:radius=2,border="), "clamp mirror wrap");
    EXPECT_EQ(offers("bench --filter=sobel:variant=sh"), "shared shared-fixed");
    EXPECT_EQ(offers("apply a.png -o "), "");
}

}  // namespace
}  // namespace warpshop
