#include "tests/app/cli/cli_test.h"
#include "tests/app/kernels/sources.h"

namespace warpshop {
namespace {

class OwnCode : public CliTest {
protected:
    /// With `a.pgm`, two pixels of 100 and 200, and a folder for installed filters in `$filters`.
    Outcome at_home(const QString& script) const {
        return shell(
            "export XDG_DATA_HOME=$PWD/data; filters=data/warpshop/filters; mkdir -p $filters\n"
            "echo 'P2 2 1 255 100 200' >a.pgm; levels() { tail -c 2 \"$1\" | od -An -tu1 | xargs; }\n" +
            script);
    }
};

TEST_F(OwnCode, ALoadedFilterIsAFullStep) {
    write("мой 1.CU", test::filter_with(test::dimming));
    write(
        "r.json",
        R"({"warpshop": 2, "steps": [{"filter": "mine", "mask": [{"shape": "rectangle", "from": [0, 0], "to": [0.5, 1]}]}]})");
    const Outcome outcome = at_home(R"(set -e; cp a.pgm b.pgm
        warpshop-cli apply a.pgm -o o.pgm -f mine:amount=0.1 --load 'мой 1.CU' --device cpu; levels o.pgm
        warpshop-cli batch a.pgm b.pgm --output-dir out --recipe r.json --load 'мой 1.CU' --device cpu; levels out/b.pgm
        warpshop-cli bench a.pgm -f mine --load 'мой 1.CU' --seconds 0.01 --device cpu --csv t.csv >/dev/null; grep -c 'mine,amount=0.5,cpu.*ok' t.csv
        warpshop-cli filters --json --load 'мой 1.CU' | grep -c '"amount"$\|"id": "mine"')");
    EXPECT_TRUE(ends(outcome, 0));
    EXPECT_EQ(outcome.out, "10 20\n50 200\n1\n1\n");
}

TEST_F(OwnCode, OnlyInstalledOrNamedCodeIsCompiledAndOnlyWhenItIsUsed) {
    write("mine.cu", test::filter_with(test::dimming));
    write("other.cu", test::filter_with("return in.at(0, 0);"));
    write("r.json", R"({"warpshop": 1, "steps": [{"filter": "mine"}]})");
    EXPECT_TRUE(ends(at_home("warpshop-cli apply a.pgm -o o.pgm --recipe r.json"), 2, {"unknown filter 'mine'"}));
    EXPECT_TRUE(ends(at_home("cp mine.cu $filters; CXX=false warpshop-cli apply a.pgm -o o.pgm -f invert"), 0));
    EXPECT_EQ(at_home("warpshop-cli apply a.pgm -o o.pgm --recipe r.json; levels o.pgm").out, "50 100\n");
    EXPECT_EQ(at_home("warpshop-cli apply a.pgm -o o.pgm --recipe r.json --load other.cu; levels o.pgm").out,
              "100 100\n");
    EXPECT_TRUE(ends(at_home("echo junk >$filters/bad.cu; warpshop-cli apply a.pgm -o o.pgm -f mine"), 0,
                     {"warning", "bad.cu:1"}));
}

TEST_F(OwnCode, AnErrorNamesItsLineAndLeavesNoFile) {
    write("mine.cu", test::filter_with("return oops;"));
    EXPECT_TRUE(
        ends(at_home("warpshop-cli apply a.pgm -o o.pgm -f mine --load mine.cu"), 2, {"mine.cu:4: error", "oops"}));
    EXPECT_TRUE(ends(at_home("warpshop-cli filters --load mine.cu"), 2, {"mine.cu:4: error"}));
    EXPECT_TRUE(ends(at_home("warpshop-cli filters --load none.cu"), 1, {"none.cu"}));
    EXPECT_FALSE(QFile::exists(path("o.pgm")));
}

TEST_F(OwnCode, AReplayRepeatsASweep) {
    const Outcome outcome = shell(R"(set -e
        warpshop-cli bench --size 64x48 --format rgba16 --alpha -f box --sweep radius=1,3 --variants cpu,reference --device cpu --seconds 0.01 --csv a.csv >/dev/null
        warpshop-cli bench --replay a.csv --device cpu --seconds 0.01 --csv b.csv --explain
        diff <(cut -d, -f1-9,26 a.csv) <(cut -d, -f1-9,26 b.csv))");
    EXPECT_TRUE(ends(outcome, 0));
    EXPECT_TRUE(
        mentions(outcome.out, {"box:radius=3 on 64 × 48 rgba16 with alpha", "recorded_ms", "copies (ideal: 1)"}));
    EXPECT_TRUE(ends(run({"bench", "--replay", "a.csv", "--csv", "a.csv"}), 2, {"would replace"}));
}

}  // namespace
}  // namespace warpshop
