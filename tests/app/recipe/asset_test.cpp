#include "app/recipe/recipe.h"
#include "app/recipe/sidecar.h"
#include "gpu/core/pixel.h"
#include "tests/app/scratch_test.h"
#include "tests/support/stacks.h"

namespace warpshop {
namespace {

/// It exchanges red and blue.
const QByteArray swapping_cube = "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";

class Assets : public ScratchTest {
protected:
    Step lut(const QString& name, const QByteArray& text) {
        write(name, text);
        return parse_step("lut:file=" + path(name).toStdString() + ",opacity=1");
    }

    static bool swaps_red_and_blue(const Step& step) {
        using Rgba = Pixel<uint8_t, 4>;
        const Image source = make_noise({200, 1}, 1);
        const Image result = test::apply_on_cpu(source, {step});
        return std::equal(source.view().row<Rgba>(0), source.view().row<Rgba>(1), result.view().row<Rgba>(0),
                          [](Rgba one, Rgba other) {
                              return one.c[0] == other.c[2] && one.c[1] == other.c[1] && one.c[2] == other.c[0];
                          });
    }
};

TEST_F(Assets, ATableIsReadAsProgramsSaveIt) {
    const auto edited = [](const char* from, const char* to) { return QByteArray(swapping_cube).replace(from, to); };
    for (const QByteArray& form :
         {swapping_cube, "\xEF\xBB\xBF" + swapping_cube, edited("\n", "\r\n"), edited("\n", "\r"), edited(" ", "\t "),
          edited("\n", " \n\n"), swapping_cube.chopped(1), edited("1", "1.000000e+00"), swapping_cube.toLower(),
          "# \xE9\nTITLE \"No. #1\"\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n" + swapping_cube,
          edited("SIZE 2\n", "SIZE 2\nLUT_1D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n0 0 0\n2 2 2\n")}) {
        EXPECT_TRUE(swaps_red_and_blue(lut("Fuji, 雪 2.CUBE", form))) << form.toStdString();
    }
    EXPECT_FALSE(swaps_red_and_blue(parse_step("lut")));
}

TEST_F(Assets, AFaultyTableIsRefusedWithItsLine) {
    const std::vector<std::pair<QByteArray, QStringList>> cases{
        {"", {"no .cube file"}},
        {"0 0 0\n", {"line 1", "must come before"}},
        {"LUT_3D_SIZE 130\n", {"line 1", "2 to 129"}},
        {"LUT_1D_SIZE 2\n0 0 0\n1,0 1,0 1,0\n", {"line 3", "'1,0'", "point"}},
        {"LUT_1D_SIZE 2\n0 0\n", {"line 2", "3 numbers"}},
        {"LUT_1D_SIZE 2\n0 0 0\nnan 1 1\n", {"line 3", "'nan'"}},
        {swapping_cube.chopped(6), {"7 of its 8 rows"}},
        {swapping_cube + "1 1 1\n", {"line 10", "more than the 8"}},
        {"DOMAIN_MAX 1 0 1\n" + swapping_cube, {"domain"}}};
    for (const auto& [text, words] : cases)
        EXPECT_TRUE(mentions(refusal([&, &cube = text] { lut("bad.cube", cube); }), words + QStringList{"bad.cube"}));
}

TEST_F(Assets, MoveWithTheirRecipeOrSidecar) {
    const Stack stack{{lut("old/looks/swap.cube", swapping_cube)}};
    write("old/edits/a.png", "a");
    save_recipe(path("old/edits/r.json"), {.stack = stack});
    write_sidecar(new_sidecar(path("old/edits/a.png")), {}, stack);
    ASSERT_TRUE(QDir().rename(path("old"), path("new")));
    for (const QString& recipe : {path("new/edits/r.json"), sidecar_path(path("new/edits/a.png"))})
        EXPECT_TRUE(swaps_red_and_blue(load_recipe(recipe).stack.steps.at(0)));
}

TEST_F(Assets, OneThatIsMissingOrChangedIsNamedAndNotForgotten) {
    save_recipe(path("r.json"), {.stack = {{lut("swap.cube", swapping_cube)}}});
    const auto problem = [&] {
        return refusal([&] { swaps_red_and_blue(load_recipe(path("r.json")).stack.steps.at(0)); });
    };
    write("swap.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
    EXPECT_TRUE(mentions(problem(), {"swap.cube", "changed"}));
    ASSERT_TRUE(QFile::remove(path("swap.cube")));
    EXPECT_TRUE(mentions(problem(), {"swap.cube", "missing"}));

    save_recipe(path("r.json"), load_recipe(path("r.json")));
    write("swap.cube", swapping_cube);
    EXPECT_TRUE(swaps_red_and_blue(load_recipe(path("r.json")).stack.steps.at(0)));
}

}  // namespace
}  // namespace warpshop
