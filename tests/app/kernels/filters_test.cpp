#include <QScopeGuard>
#include <QStringEncoder>

#include "app/recipe/recipe.h"
#include "gpu/filters/placeholder.h"
#include "tests/app/kernels/kernels_test.h"
#include "tests/support/processors.h"

namespace warpshop {
namespace {

using OwnFilter = KernelsTest;

TEST_F(OwnFilter, GivesWhatItsFormulaSaysInEveryFormat) {
    install(test::filter_with(test::dimming));
    for (const ImageInfo& info : test::every_kind(37, 21)) {
        const Image noise = make_noise(info, 1);
        const Image expected = applied(cpu, noise, "gain:scale=0.25");
        EXPECT_EQ(check_tolerance(applied(cpu, noise, "mine:amount=0.25").view(), expected.view(), {1}).problem, "")
            << test::kind_name(info);
        EXPECT_EQ(difference(applied(cpu, noise, "mine:amount=1").view(), noise.view()).differing_pixels, 0);
    }
}

TEST_F(OwnFilter, CannotReachOutsideThePicture) {
    install(test::filter_with("return (in.at(-2000000000, 2000000000) + in.sample(0.f / (x - x), 1e30f)) / 2;"));
    const Image noise = make_noise({5, 4}, 1);
    EXPECT_EQ(applied(cpu, noise, "mine").view().row<uint32_t>(1)[2], noise.view().row<uint32_t>(3)[0]);
}

TEST_F(OwnFilter, GetsEachKindOfParameter) {
    install(R"(/* {"filter": "mine", "parameters": [{"id": "n", "type": "integer", "min": 0, "max": 9},
        {"id": "curve", "type": "points"}, {"id": "way", "type": "choice", "choices": ["up", "down"]}, {"id": "r", "min": 0, "max": 9}]} */
        __device__ float4 pixel(Picture, int, int, Parameters p) { return make_float4(p.n, p.curve.at[p.curve.count - 2].y, p.way, p.r); })");
    const Image result = applied(cpu, make_noise({1, 1, PixelFormat::rgba32f, true}, 1),
                                 "mine:n=7,curve=0/0 0.5/0.25 1/1,way=down,r=2.5");
    EXPECT_EQ((*result.view().row<std::array<float, 4>>(0)), (std::array{7.F, 0.25F, 1.F, 2.5F}));
}

TEST_F(OwnFilter, IsReadAsPeopleSaveIt) {
    const QByteArray clean = "// Größe\n" + test::filter_with(test::dimming + " oops");
    const QByteArray utf16 = QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(clean));
    for (const QByteArray& bytes :
         QByteArrayList{clean, "\xEF\xBB\xBF" + QByteArray(clean).replace("\n", "\r\n"), utf16}) {
        install(bytes);
        EXPECT_TRUE(mentions(refusal<KernelError>([&] {
                                 applied(cpu, make_noise({2, 2}, 1), "mine");
                             }),
                             {"mine.cu:5: error", "oops"}));
    }
}

TEST_F(OwnFilter, AFaultyHeaderIsRefusedByName) {
    for (const auto& [source, words] : std::vector<std::pair<QByteArray, QStringList>>{
             {"int x;", {"mine.cu:1", "begin with a comment"}},
             {"\n/* {\"filter\": \"a\",\n \"label\": \"b\",} */", {"mine.cu:3", "no comma"}},
             {R"(/* {"filter": "box"} */)", {"already is a filter 'box'"}},
             {R"(/* {"filter": "a:b"} */)", {"'a:b'"}},
             {R"(/* {"filter": "a", "lable": "b"} */)", {"unknown key 'lable'"}},
             {R"(/* {"filter": "a", "parameters": [{"id": "opacity", "min": 0, "max": 1}]} */)",
              {"parameter 1", "'opacity'"}},
             {R"(/* {"filter": "a", "parameters": [{"id": "b", "min": 0, "max": 1, "default": 2}]} */)",
              {"from 0 to 1"}},
             {R"(/* {"variant": "a", "of": "blur"} */)", {"no filter 'blur'"}},
             {R"(/* {"variant": "tuned", "of": "box"} */)", {"already has a variant"}},
             {R"(/* {"variant": "a", "of": "box", "block": ["WIDE", 8]} */)", {"\"block\""}},
             {R"(/* {"variant": "a", "of": "box", "only": {"border": "zero"}} */)", {"border must be"}}}) {
        const QByteArray text = source;
        EXPECT_TRUE(mentions(refusal<KernelError>([&] { install(text); }), words));
    }
}

TEST_F(OwnFilter, ACrashOrATimeOutEndsOnlyItsOwnProcess) {
    qputenv("WARPSHOP_KERNEL_SECONDS", "0.3");
    const auto restore = qScopeGuard([] { qunsetenv("WARPSHOP_KERNEL_SECONDS"); });
    install(
        "/* {\"filter\": \"mine\", \"parameters\": [{\"id\": \"amount\", \"min\": 0, \"max\": 2}]} */\n#include "
        "<unistd.h>\n"
        "float4 pixel(Picture in, int x, int y, Parameters p) {\n"
        "    if (p.amount == 1) abort();\n    if (p.amount == 2) sleep(3);\n    return in.at(x, y);\n}");
    const Image noise = make_noise({1, 1}, 1);
    EXPECT_TRUE(mentions(refusal<KernelFault>([&] { applied(cpu, noise, "mine:amount=1"); }), {"mine.cu", "crashed"}));
    EXPECT_TRUE(mentions(refusal<KernelFault>([&] { applied(cpu, noise, "mine:amount=2"); }), {"time limit of 0.3 s"}));
    qunsetenv("WARPSHOP_KERNEL_SECONDS");
    EXPECT_EQ(difference(applied(cpu, noise, "mine").view(), noise.view()).differing_pixels, 0);
}

TEST_F(OwnFilter, WithNoCompilerTheMessageSaysWhatToInstall) {
    qputenv("CXX", "no-such-compiler");
    const auto restore = qScopeGuard([] { qunsetenv("CXX"); });
    install(test::filter_with(test::dimming));
    EXPECT_TRUE(mentions(refusal<Error>([&] { applied(cpu, make_noise({1, 1}, 1), "mine"); }), {"install g++"}));
}

TEST_F(OwnFilter, AMissingOneKeepsItsStepUntilItIsInstalled) {
    const QByteArray json =
        R"({"warpshop": 2, "steps": [{"filter": "mine", "parameters": {"amount": 1.5}, "opacity": 0.5},
                                                        {"filter": "box", "variant": "theirs", "threads": 64}]})";
    EXPECT_THROW(parse_recipe(json), UsageError);
    const Recipe kept = parse_recipe(json, {}, Unknown::keep_as_placeholder);
    EXPECT_TRUE(mentions(format_recipe(kept), {R"("amount": 1.5)", R"("variant": "theirs", "threads": 64)"}));
    EXPECT_TRUE(mentions(refusal<UsageError>([&] { cpu.plan(kept.stack, {4, 4}); }), {"mine", "not installed"}));

    install(test::filter_with(test::dimming));
    const Stack found = rebound(kept.stack);
    EXPECT_EQ(format_step(found.steps[0]), "mine:amount=1.5,opacity=0.5");
    EXPECT_EQ(cpu.plan(found, {4, 4}).size(), 3);
    install_catalogue(built_in_catalogue());
    EXPECT_EQ(format_recipe({.stack = rebound(found)}), format_recipe(kept));
}

TEST_F(OwnFilter, EveryStarterInstallsUnderAFreeNameAndRuns) {
    const Image noise = make_noise({40, 30}, 1);
    ASSERT_GE(filter_starters().size(), 4);
    for (const Starter& starter : filter_starters()) {
        install_starter(starter, path("filters"));
        install_starter(starter, path("filters"));
        EXPECT_EQ(install_user_code({}, path("filters")), QStringList());
        EXPECT_GT(
            difference(applied(cpu, noise, (starter.file.id + "-2").c_str()).view(), noise.view()).differing_pixels, 0);
    }
}

}  // namespace
}  // namespace warpshop
