#include "app/recipe/command.h"
#include "app/recipe/presets.h"
#include "app/recipe/recipe.h"
#include "gpu/core/compare.h"
#include "gpu/engine/engine.h"
#include "gpu/filters/registry.h"
#include "tests/app/cli/cli_test.h"
#include "tests/support/gpu.h"

namespace warpshop {
namespace {

class Apply : public CliTest {
protected:
    testing::AssertionResult holds_result(const QString& name, const std::vector<std::string>& texts,
                                          Precision precision = Precision::full) const {
        std::vector<Step> steps;
        steps.reserve(texts.size());
        for (const std::string& text : texts) steps.push_back(parse_step(text));
        const Image expected = Engine({.device = {DeviceChoice::Kind::cpu}}).apply(source_, {steps, precision});
        const size_t differing = difference(picture(name).view(), expected.view()).differing_pixels;
        return testing::AssertionResult(differing == 0) << differing << " pixels differ";
    }
    Outcome apply(const QStringList& more) const { return run(QStringList{"apply", "in.png", "-o", "out.png"} + more); }

private:
    Image source_ = write_noise("in.png");
};

TEST_F(Apply, RunsTheStepsInOrderReplacesTheOutputAndSaysNothing) {
    write("out.png", "old");
    const Outcome outcome = run({"apply", "-f", "box:radius=2", "in.png", "-f", "sobel", "-o", "out.png"});
    ASSERT_TRUE(ends(outcome, 0));
    EXPECT_EQ((outcome.out + outcome.err).toStdString(), "");
    EXPECT_TRUE(holds_result("out.png", {"box:radius=2", "sobel"}));
    EXPECT_FALSE(holds_result("out.png", {"sobel", "box:radius=2"}));
}

TEST_F(Apply, ConvertsWithNoStepAndMayReplaceItsInput) {
    ASSERT_TRUE(ends(run({"apply", "in.png", "-o", "OUT.TIF"}), 0));
    EXPECT_EQ(probe_picture(path("OUT.TIF")).format, &format_for_saving("a.tif"));
    EXPECT_TRUE(holds_result("OUT.TIF", {}));
    ASSERT_TRUE(ends(run({"apply", "in.png", "-o", "in.png", "-f", "invert"}), 0));
    EXPECT_TRUE(holds_result("in.png", {"invert"}));
}

TEST_F(Apply, WrongUsageExitsWith2NamesTheCauseAndWritesNothing) {
    const std::vector<std::pair<QStringList, QStringList>> cases{
        {{"-f", "blurr"}, {"blurr", "gaussian"}},
        {{"-f", ""}, {"filter"}},
        {{"-f", "box:radius=1001"}, {"box", "radius", "0 to 1000", "1001"}},
        {{"-f", "box:size=3"}, {"size", "radius"}},
        {{"-f", "box:variant=fast"}, {"fast", "tuned"}},
        {{"-f", "gaussian:sigma=1,5"}, {"decimals with a point"}},
        {{"-f", "levels:black=0.8,white=0.2"}, {"white", "black"}},
        {{"-f", "crop:x=100"}, {"crop"}},
        {{"-f"}, {"--filter"}},
        {{"--quality", "0"}, {"--quality", "1 to 100"}},
        {{"--quality", "high"}, {"--quality", "high"}},
        {{"--strip", "exif"}, {"strip", "gps"}},
        {{"--device", "gpu"}, {"gpu", "cuda"}},
        {{"--device-memory", "-5"}, {"--device-memory"}},
        {{"--max-pixels", "0"}, {"--max-pixels"}},
        {{"--preset", "none"}, {"none", "Vivid"}},
        {{"--recipe", ""}, {"empty"}},
        {{"--fast"}, {"--fast", "apply --help"}},
        {{"second.png"}, {"second.png"}},
    };
    for (const auto& [arguments, words] : cases) {
        EXPECT_TRUE(ends(apply(arguments), 2, words)) << arguments.join(' ').toStdString();
    }
    EXPECT_TRUE(ends(run({"apply", "in.png"}), 2, {"--output"}));
    EXPECT_TRUE(ends(run({"apply", "-o", "out.png"}), 2, {"name a picture"}));
    EXPECT_TRUE(ends(run({"apply", "in.png", "-o", "out.xyz"}), 2, {"xyz"}));
    EXPECT_TRUE(ends(shell(R"(warpshop-cli apply in.png -o $'caf\xe9.png')"), 2, {"UTF-8"}));
    EXPECT_TRUE(
        ends(shell("warpshop-cli apply in.png -o out.png $(printf -- '-f invert %.0s' {1..1001})"), 2, {"1000"}));
    EXPECT_EQ(files(), QStringList{"in.png"});
}

TEST_F(Apply, AFailureExitsWith1AndKeepsTheOldOutput) {
    write("out.png", "old");
    write("cut.png", read("in.png").left(1000));
    write("text.png", "no picture");
    write("empty.png", "");
    const QStringList before = files();
    for (const QString name : {"missing.png", "cut.png", "text.png", "empty.png", "."}) {
        EXPECT_TRUE(ends(run({"apply", name, "-o", "out.png"}), 1, {name}));
    }
    EXPECT_TRUE(ends(run({"apply", "in.png", "-o", "nowhere/out.png"}), 1, {"nowhere/out.png"}));
    EXPECT_TRUE(ends(apply({"--max-pixels", "1e2"}), 1, {"in.png"}));
    EXPECT_TRUE(ends(apply({"--recipe", "missing.json"}), 1, {"missing.json"}));
    EXPECT_TRUE(ends(apply({"--device", "cuda:99"}), 1, {"warpshop-cli: "}));
    EXPECT_TRUE(ends(apply({"--device", "cpu", "-f", "box:variant=rolling"}), 1, {"box", "rolling"}));
    EXPECT_TRUE(ends(shell("ulimit -f 1; warpshop-cli apply in.png -o out.png"), 1, {"out.png"}));
    EXPECT_EQ(read("out.png"), "old");
    EXPECT_EQ(files(), before);
}

TEST_F(Apply, TakesAnyNameInAnyLocale) {
    for (const QString name :
         {"фото 写真 🙂.png", "a[Q=1].png", "-dash.png", ":colon.png", "=a,\"b\".png", "100%1.png"}) {
        const QString script = R"(LC_ALL=C warpshop-cli apply in.png -o "$1" -f invert &&
                                  LC_ALL=C.UTF-8 warpshop-cli apply -o out.png -f flip -- "$1")";
        ASSERT_TRUE(ends(shell(script, {name}), 0)) << name.toStdString();
        EXPECT_TRUE(files().contains(name));
        EXPECT_TRUE(holds_result("out.png", {"invert", "flip"}));
    }
}

TEST_F(Apply, ReadsAndPrintsDecimalPointsInAGermanLocale) {
    if (shell("mkdir locales && localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8").status != 0) {
        GTEST_SKIP() << "the de_DE locale cannot be made";
    }
    // glibc's setlocale leaks its copy of LOCPATH.
    const QString german = "export ASAN_OPTIONS=detect_leaks=0 LOCPATH=$PWD/locales LC_ALL=de_DE.UTF-8; ";
    ASSERT_EQ(shell(german + "env printf %.1f 1").out, "1,0");
    ASSERT_TRUE(ends(shell(german + "warpshop-cli apply in.png -o out.png -f gain:scale=1.5"), 0));
    EXPECT_TRUE(holds_result("out.png", {"gain:scale=1.5"}));
    const QString listings = "warpshop-cli compare in.png out.png; warpshop-cli filters; warpshop-cli filters --json";
    EXPECT_EQ(shell(german + listings).out, shell(listings).out);
}

TEST_F(Apply, TheGpusCodecGivesWayToLibjpegOnTheCpu) {
    write_noise("photo.jpg");
    ASSERT_TRUE(ends(shell("warpshop-cli apply photo.jpg -f invert --device cpu -o usual.jpg"), 0));
    EXPECT_TRUE(ends(shell("warpshop-cli apply photo.jpg -f invert --device cpu --codec gpu -o asked.jpg"), 0,
                     {"coded on the CPU"}));
    EXPECT_EQ(read("asked.jpg"), read("usual.jpg"));
    EXPECT_TRUE(ends(shell("warpshop-cli apply photo.jpg --codec fast -o no.jpg"), 2, {"--codec", "fast"}));
}

TEST_F(Apply, PassesOnSaveOptionsAndWarnsOfLosses) {
    ASSERT_TRUE(ends(shell("for q in 10 010 92; do warpshop-cli apply in.png -o $q.jpg --quality $q; done;"
                           "warpshop-cli apply in.png -o default.jpg; warpshop-cli apply in.png -o a.webp --lossless"),
                     0));
    EXPECT_LT(read("10.jpg").size(), read("92.jpg").size());
    EXPECT_EQ(read("010.jpg"), read("10.jpg"));
    EXPECT_EQ(read("default.jpg"), read("92.jpg"));
    EXPECT_TRUE(holds_result("a.webp", {}));
    EXPECT_TRUE(ends(run({"apply", "in.png", "-o", "deep.jpg", "-f", "depth:bits=16"}), 0, {"warning", "deep.jpg"}));
}

TEST_F(Apply, RunsRecipeThenPresetsThenSteps) {
    write("edits/r.json", R"({"warpshop": 1, "source": "../in.png", "steps": [
        {"filter": "box", "parameters": {"radius": 1}}, {"filter": "invert", "enabled": false}]})");
    save_preset("Edges", {{parse_step("sobel")}});
    ASSERT_TRUE(ends(run({"apply", "-f", "gain:scale=0.5", "--preset", "edges", "--preset", "EDGES", "--recipe",
                          "edits/r.json", "-o", "out.png"}),
                     0));
    EXPECT_TRUE(holds_result("out.png", {"box:radius=1", "sobel", "sobel", "gain:scale=0.5"}, Precision::file));
    EXPECT_TRUE(mentions(run({"presets"}).out, {"Vivid\n", "Edges (yours)\n    -f sobel --precision file\n"}));
    remove_preset("Edges");
}

TEST_F(Apply, WarnsOfAChangedSourceOnlyWhereItIsTheInput) {
    write_noise("other.png", {5, 5});
    save_recipe(path("r.json"),
                {path("other.png"), {shell("sha256sum other.png").out.left(64)}, {{parse_step("invert")}}});
    EXPECT_EQ(run({"apply", "--recipe", "r.json", "-o", "out.png"}).err, "");
    write_noise("other.png", {6, 6});
    EXPECT_TRUE(ends(run({"apply", "--recipe", "r.json", "-o", "out.png"}), 0, {"warning", "other.png", "changed"}));
    EXPECT_EQ(picture("out.png").info().width, 6);
    EXPECT_EQ(apply({"--recipe", "r.json"}).err, "");
    EXPECT_TRUE(holds_result("out.png", {"invert"}));
}

TEST_F(Apply, ARecipesVariantThatCannotRunBecomesAuto) {
    save_recipe(path("r.json"), {.stack = {{parse_step("box:radius=3,variant=rolling,threads=64")}}});
    EXPECT_TRUE(ends(apply({"--recipe", "r.json", "--device", "cpu"}), 0, {"warning", "rolling", "auto"}));
    EXPECT_TRUE(holds_result("out.png", {"box:radius=3"}));
}

TEST_F(Apply, NoStepOfABadRecipeRuns) {
    write("r.json", R"({"warpshop": 1, "steps": [{"filter": "invert"}, {"filter": "swirl"}]})");
    EXPECT_TRUE(ends(apply({"--recipe", "r.json"}), 2, {"r.json", "step 2", "swirl"}));
    EXPECT_FALSE(files().contains("out.png"));
}

TEST_F(Apply, TheCopiedCommandGivesTheSamePicture) {
    const QString input = "-it's \"$HOME\" `a` \\ *!\n.png";
    write(input, read("in.png"));
    std::vector<Step> steps{parse_step("curves:points=0/0 0.4/0.6 1/1"), parse_step("sobel"),
                            parse_step("rotate:angle=-12.5")};
    steps[1].enabled = false;
    const SaveOptions options{.quality = 50, .lossless = true, .profile = "srgb", .strip = Strip::gps};
    ASSERT_TRUE(ends(shell(apply_command(input, "~ a;b.webp", {steps}, "cpu", options)), 0));
    EXPECT_TRUE(holds_result("~ a;b.webp", {"curves:points=0/0 0.4/0.6 1/1", "rotate:angle=-12.5"}, Precision::file));
}

TEST_F(Apply, ASmallJobNeverLooksForTheDriver) {
    const Outcome outcome = shell("LD_DEBUG=libs warpshop-cli apply in.png -o out.png -f box --verbose");
    EXPECT_TRUE(ends(outcome, 0, {"without starting CUDA", "find library="}));
    EXPECT_FALSE(outcome.err.contains("libcuda.so"));
}

using GpuApply = Apply;

TEST_F(GpuApply, ApplyAndBatchGiveTheCpusBytes) {
    WARPSHOP_NEED_GPU();
    const QStringList job{"-f", "box:radius=3,variant=rolling", "-f", "sobel", "--device", "cuda"};
    const Outcome outcome = apply(job + QStringList{"--verbose"});
    ASSERT_TRUE(ends(outcome, 0, {"filtered on NVIDIA"}));
    EXPECT_TRUE(holds_result("out.png", {"box:radius=3", "sobel"}));

    QStringList inputs;
    for (int index = 0; index < 40; ++index) {
        inputs << QString("%1.png").arg(index);
        write(inputs.back(), read("in.png"));
    }
    ASSERT_TRUE(ends(run(QStringList{"batch", "--output-dir", "all"} + inputs + job), 0));
    for (const QString& name : inputs) EXPECT_TRUE(holds_result("all/" + name, {"box:radius=3", "sobel"}));
}

}  // namespace
}  // namespace warpshop
