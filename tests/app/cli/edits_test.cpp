#include "app/recipe/sidecar.h"
#include "tests/app/cli/cli_test.h"
#include "tests/support/stacks.h"

namespace warpshop {
namespace {

using test::apply_on_cpu;
using test::same_picture;
using test::stack_of;

class Edits : public CliTest {
protected:
    void edit(const QString& name, const char* step) const {
        write_sidecar(new_sidecar(path(name)), fingerprint_of(path(name)), {stack_of({step})});
    }
};

TEST_F(Edits, ComeFirstAndOnlyWhenAskedFor) {
    const Image source = write_noise("ä b.png");
    edit("ä b.png", "invert");
    ASSERT_TRUE(ends(shell("warpshop-cli apply 'ä b.png' -o own.png -f gain:scale=0.5 --edits && warpshop-cli apply 'ä "
                           "b.png' -o plain.png &&"
                           "warpshop-cli apply --recipe 'ä b.png.warpshop.json' --edits -o once.png && warpshop-cli "
                           "apply plain.png --edits -o none.png"),
                     0));
    EXPECT_TRUE(same_picture(picture("own.png"),
                             apply_on_cpu(source, stack_of({"invert", "gain:scale=0.5"}), Precision::full)));
    EXPECT_TRUE(same_picture(picture("once.png"), apply_on_cpu(source, stack_of({"invert"}))));
    EXPECT_TRUE(same_picture(picture("none.png"), source));
}

TEST_F(Edits, AreNeverAppliedTwice) {
    const Image source = write_noise("a.png");
    edit("a.png", "invert");
    ASSERT_TRUE(
        ends(shell("warpshop-cli apply a.png --edits -o a.png && warpshop-cli apply a.png --edits -o a.png"), 0));
    EXPECT_TRUE(same_picture(picture("a.png"), apply_on_cpu(source, stack_of({"invert"}))));
    edit("a.png", "invert");
    write_noise("a.png");
    EXPECT_TRUE(ends(shell("warpshop-cli apply a.png --edits -o b.png"), 1, {"has changed", "a.png.warpshop.json"}));
}

TEST_F(Edits, AFolderIsMirroredAndADamagedSidecarFailsAlone) {
    const Image source = write_noise("in/deep/er/a.PNG");
    for (const char* name : {"in/b.png", "in/c.png", "in/.hidden.png"}) write_noise(name);
    edit("in/deep/er/a.PNG", "flip");
    write("in/c.png.warpshop.json", "{");
    for (int run = 0; run < 2; ++run) {
        EXPECT_TRUE(ends(shell("warpshop-cli batch in --recursive --edits --overwrite --output-dir in/out"), 1,
                         {"c.png.warpshop.json", "2 written, 1 failed"}));
    }
    EXPECT_EQ(files("in/out"), QStringList({"b.png", "deep"}));
    EXPECT_TRUE(same_picture(picture("in/out/deep/er/a.PNG"), apply_on_cpu(source, stack_of({"flip"}))));
    EXPECT_TRUE(ends(shell("warpshop-cli batch in --no-edits --output-dir flat"), 0));
    EXPECT_EQ(files("flat"), QStringList({"b.png", "c.png"}));
    EXPECT_TRUE(ends(shell("warpshop-cli batch in/deep --output-dir flat"), 2, {"no pictures"}));
}

TEST_F(Edits, TheLongEdgeAndTheDepthAreOfTheSavedFile) {
    write_noise("tall.png", {40, 100});
    write_noise("deep.png", {100, 40, PixelFormat::gray16});
    const auto saved = [&](const QString& options) {
        const Outcome outcome = shell("warpshop-cli apply -o out.tif " + options);
        EXPECT_EQ(outcome.err.toStdString(), "");
        return picture("out.tif").info();
    };
    EXPECT_EQ(saved("tall.png --long-edge 50 --depth 16"), (ImageInfo{20, 50, PixelFormat::rgba16}));
    EXPECT_EQ(saved("tall.png --long-edge 101"), (ImageInfo{40, 100}));
    EXPECT_EQ(saved("deep.png --long-edge 20 -f crop:width=10 --depth 8"), (ImageInfo{5, 20, PixelFormat::gray8}));
    EXPECT_EQ(saved("deep.png --depth 32").format, PixelFormat::gray32f);
    saved("tall.png --precision full -f gain:scale=0.3 --depth 16");
    EXPECT_TRUE(
        same_picture(picture("out.tif"), apply_on_cpu(picture("tall.png"), stack_of({"depth", "gain:scale=0.3"})), 1));
    EXPECT_TRUE(ends(shell("warpshop-cli apply tall.png -o out.tif --depth 12"), 2, {"8, 16 or 32"}));
}

}  // namespace
}  // namespace warpshop
