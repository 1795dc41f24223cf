#include "app/recipe/presets.h"
#include "gpu/filters/registry.h"
#include "tests/app/cli/cli_test.h"

namespace warpshop {
namespace {

class BlendingCommand : public CliTest {
protected:
    /// Whether `apply` with these options leaves the picture as it is.
    bool changes_nothing(const QString& options) const {
        EXPECT_TRUE(ends(shell("warpshop-cli apply in.png -o out.png " + options), 0));
        return run({"compare", "in.png", "out.png"}).status == 0;
    }
};

TEST_F(BlendingCommand, ThePrecisionComesFromTheOptionOrElseFromRecipesAndPresets) {
    write_noise("in.png");
    const QString up_and_down = " -f gain:scale=2 -f gain:scale=0.5";
    write("full.json", R"({"warpshop": 2, "precision": "full", "steps": []})");
    save_preset("Fine", {{parse_step("gain")}, Precision::full});
    write("old.json", R"({"warpshop": 2, "steps": [{"filter": "gain"}]})");
    EXPECT_TRUE(changes_nothing(up_and_down));
    EXPECT_FALSE(changes_nothing("--recipe old.json" + up_and_down));
    EXPECT_TRUE(changes_nothing("--precision full" + up_and_down));
    EXPECT_TRUE(changes_nothing("--recipe full.json" + up_and_down));
    EXPECT_TRUE(changes_nothing("--preset fine" + up_and_down));
    EXPECT_FALSE(changes_nothing("--recipe full.json --precision file" + up_and_down));
    EXPECT_TRUE(ends(run({"apply", "in.png", "-o", "out.png", "--precision", "half"}), 2, {"file or full"}));
    remove_preset("Fine");
}

TEST_F(BlendingCommand, ARecipeComesFromStandardInput) {
    write_noise("in.png");
    write("r.json", R"({"warpshop": 2, "source": "in.png", "steps": [{"filter": "invert", "opacity": 0.25}]})");
    EXPECT_TRUE(
        ends(shell("{ head -c 20 r.json; sleep 0.2; tail -c +21 r.json; } | warpshop-cli apply --recipe - -o a.png &&"
                   "warpshop-cli apply in.png -f invert:opacity=0.25 -o b.png && cmp a.png b.png"),
             0));
    EXPECT_TRUE(ends(run({"apply", "in.png", "--recipe", "-", "-o", "c.png"}), 2, {"standard input", "empty"}));
}

TEST_F(BlendingCommand, SettingsAreRefusedWhereTheyMeanNothing) {
    write_noise("in.png");
    EXPECT_TRUE(ends(run({"apply", "in.png", "-o", "out.png", "-f", "flip:opacity=0.5"}), 2, {"flip", "opacity"}));
    EXPECT_TRUE(ends(run({"bench", "in.png", "-f", "box:blend=screen"}), 2, {"box", "blend"}));
}

TEST_F(BlendingCommand, AStopDoublesAFileThatStatesLinearLight) {
    ASSERT_TRUE(ends(
        shell("convert -size 2x2 xc:'#3c3c3c' -strip PNG24:in.png && exiftool -overwrite_original -PNG:Gamma=1 in.png"),
        0));
    EXPECT_TRUE(changes_nothing("-f exposure:stops=1 -f gain:scale=0.5"));
}

}  // namespace
}  // namespace warpshop
