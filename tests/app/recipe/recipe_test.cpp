#include "app/recipe/recipe.h"

#include <QCryptographicHash>
#include <QStringEncoder>
#include <random>

#include "app/recipe/command.h"
#include "app/recipe/presets.h"
#include "gpu/engine/engine.h"
#include "gpu/filters/registry.h"
#include "tests/app/scratch_test.h"

namespace warpshop {
namespace {

using RecipeFile = ScratchTest;

QByteArray with_steps(const QByteArray& steps) { return R"({"warpshop": 1, "steps": [)" + steps + "]}"; }

Step random_step(std::mt19937& random) {
    const auto pick = [&](const auto& list) -> const auto& { return list[random() % list.size()]; };
    Step step(pick(built_in_filters()));
    for (const Parameter& parameter : step.filter->parameters) {
        const double number = std::uniform_real_distribution(parameter.min, parameter.max)(random);
        if (parameter.type == ParameterType::real) step.set(parameter.id, number);
        if (parameter.type == ParameterType::integer) step.set(parameter.id, std::floor(number));
        if (parameter.type == ParameterType::choice) step.set(parameter.id, pick(parameter.choices));
    }
    step.variant = pick(step.filter->variants).id;
    step.threads = static_cast<int>(random() % 3) * 32;
    return step;
}

// The fixture stands for files that users keep: it must be read, unchanged, by every later release.
TEST_F(RecipeFile, Format1IsReadAndWrittenAsFormat3) {
    const QByteArray json = read(":/data/format-1.json");
    const Recipe recipe = parse_recipe(json, "/home/edits");
    EXPECT_EQ(recipe.source, "/home/photos/pier.jpg");
    std::vector<Step> expected{parse_step("box:radius=3,iterations=2,border=wrap,variant=rolling,threads=128,blocks=4"),
                               parse_step("sobel:scale=0.25,color=channels"),
                               parse_step("rotate:angle=-1.5,interpolation=bicubic,border=wrap-x,size=crop"),
                               parse_step("channels:blue=off"),
                               parse_step("curves:points=0/0 0.4/0.55 1/1,channel=red"),
                               parse_step("invert"),
                               parse_step("depth:bits=8")};
    expected[1].enabled = false;
    EXPECT_TRUE(recipe.stack.steps == expected);
    EXPECT_EQ(
        format_recipe(recipe, "/home/edits").toStdString(),
        QByteArray(json).replace("\"warpshop\": 1,", "\"warpshop\": 3,\n  \"precision\": \"file\",").toStdString());
    EXPECT_EQ(recipe.fingerprint.file, QCryptographicHash::hash("abc", QCryptographicHash::Sha256).toHex());
}

TEST(Steps, AnyOfThemSurvivesARecipeAndAStepText) {
    std::mt19937 random(7);
    Recipe recipe{.source = "/a \"b\"\\\n写真.png"};
    while (recipe.stack.steps.size() < max_steps) recipe.stack.steps.push_back(random_step(random));
    EXPECT_TRUE(parse_recipe(format_recipe(recipe)) == recipe);
    for (const Step& step : recipe.stack.steps) EXPECT_TRUE(parse_step(format_step(step)) == step) << format_step(step);
}

TEST(Steps, AreReadAsPeopleTypeThem) {
    for (const char* text : {" box : radius = 3 ", "box:radius=3.0,", "box:radius=+3", "box:radius=003",
                             "box:radius=3e0", "box:variant=auto,border=clamp,radius=3\r\n"}) {
        EXPECT_EQ(format_step(parse_step(text)), "box:radius=3") << text;
    }
    EXPECT_EQ(format_step(parse_step("rotate:angle=-0")), "rotate");
    EXPECT_EQ(format_step(parse_step("curves:points= 0.0/0  .5/.6 1/1.0")), "curves:points=0/0 0.5/0.6 1/1");
}

TEST(Steps, ARefusalNamesTheCause) {
    const std::vector<std::pair<std::string, QString>> cases{
        {"box:radius=1.5", "whole number"},
        {"box:radius=-1", "0 to 1000"},
        {"box:radius=", "radius"},
        {"box:radius=3px", "'3px'"},
        {"gain:scale=nan", "'nan'"},
        {"gain:scale=1e999", "'1e999'"},
        {"box:14", "NAME=VALUE"},
        {"box:radius=1,radius=2", "twice"},
        {"box:border=none", "clamp, mirror"},
        {"box:threads=-1", "threads"},
        {"invert:x=1", "none"},
        {"curves:points=0/0", "2 to 16"},
        {"curves:points=1/1 0/0", "rise"},
        {"curves:points=0/0 255/255", "within 0 to 1"},
        {"box:border=x" + QString(100, u'é').toStdString(), "é...'"},
    };
    for (const auto& entry : cases) EXPECT_TRUE(mentions(refusal([&] { parse_step(entry.first); }), {entry.second}));
}

TEST_F(RecipeFile, IsReadAsPeopleSaveIt) {
    const QByteArray clean = read(":/data/format-1.json").replace("pier", "jetée");
    const auto edited = [&](const char* from, const char* to) {
        EXPECT_TRUE(clean.contains(from)) << from;
        return QByteArray(clean).replace(from, to);
    };
    const std::vector<QByteArray> forms{
        "\xEF\xBB\xBF" + clean,
        QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(clean)),
        edited("\n", "\r\n"),
        edited("\"warpshop\": 1,", "").replace("]\n}", "], \"warpshop\": 1.0}"),
        edited("\"radius\": 3", "\"radius\": 3.0"),
        edited("\"radius\": 3", R"("radius": "3")"),
        edited("\"8\"", "8"),
        edited("\"off\"", "false"),
        edited("\"0/0 0.4/0.55 1/1\"", "[[0, 0], [0.4, 0.55], [1, 1]]"),
        edited("\"invert\"", R"("invert", "enabled": true, "variant": "auto", "threads": null, "parameters": {})"),
        edited("ba7816bf", "BA7816BF"),
    };
    for (const QByteArray& form : forms) {
        write("no-extension", form);
        EXPECT_TRUE(is_recipe_file(path("no-extension")));
        EXPECT_TRUE(load_recipe(path("no-extension")) == parse_recipe(clean, path())) << form.toStdString();
    }
    write_noise("a.png");
    EXPECT_FALSE(is_recipe_file(path("a.png")));
}

TEST_F(RecipeFile, ARefusalNamesTheFileAndTheCause) {
    const QByteArray invert = R"({"filter": "invert"})";
    const std::vector<std::pair<QByteArray, QStringList>> cases{
        {"", {"empty"}},
        {"{\n\"warpshop\": 1,\n\"steps\": [,]\n}", {"line 3", "JSON"}},
        {R"({"warpshop": 1, "steps": [], "steps": []})", {"line 1, column 30", "'steps' is given twice"}},
        {with_steps(R"({"filter": "box", "parameters": {"radius": 1, "r\u0061dius": 2}})"),
         {"'radius' is given twice"}},
        {"{\n  \"warpshop\": 1, // one\n  \"steps\": []\n}", {"line 2, column 18", "comments", "// one"}},
        {"{\"source\": \"a//b, ]\",\r\n /* two */ }", {"line 2, column 2", "comments", "/* two"}},
        {"{\"warpshop\": 1,\n “steps”: []}", {"line 2, column 2", "straight double quotes", "“steps”"}},
        {"{'warpshop': 1}", {"line 1, column 2", "straight double quotes"}},
        {"{\"warpshop\": 1, \"steps\": [],\n}", {"line 1, column 28", "no comma after"}},
        {"{\"warpshop\": 1\n \"steps\": []}", {"line 2, column 2", "\"steps\""}},
        {"[]", {"not a Warpshop recipe"}},
        {R"({"warpshop": 4, "layers": []})", {"format 4", "newer"}},
        {R"({"warpshop": 1})", {"steps"}},
        {R"({"warpshop": 1, "steps": [], "sorce": "a"})", {"'sorce'"}},
        {R"({"warpshop": 1, "steps": [], "source_sha256": "12"})", {"source_sha256"}},
        {"{\"warpshop\": 1, \"steps\": [], \"source\": \"\xE9.png\"}", {"UTF-8"}},
        {with_steps(R"("box")"), {"step 1", "object"}},
        {with_steps(R"({"filter": "box", "radius": 3})"), {"'radius'", "parameters"}},
        {with_steps(R"({"filter": "box", "enabled": "no"})"), {"enabled"}},
        {with_steps(R"({"filter": "box", "variant": "quick"})"), {"quick"}},
        {with_steps(R"({"filter": "box", "parameters": {"radius": null}})"), {"radius"}},
        {with_steps(invert + R"(, {"filter": "box", "enabled": false, "parameters": {"size": 1}})"),
         {"step 2", "'size'"}},
        {with_steps(invert + (',' + invert).repeated(max_steps)), {"1000 steps"}},
        {QByteArray(max_recipe_bytes + 1, ' '), {"128 MB"}},
        {QByteArray(100'000, '['), {"JSON"}},
    };
    for (const auto& [json, words] : cases) {
        write("bad.json", json);
        EXPECT_TRUE(mentions(refusal([&] { load_recipe(path("bad.json")); }), words + QStringList{"bad.json"}));
    }
    EXPECT_TRUE(mentions(refusal<Error>([&] { load_recipe(path()); }), {"folder"}));
}

TEST_F(RecipeFile, FindsItsSourceAfterAMoveAndThroughALink) {
    write("old/photos/a.png", "a");
    write("old/edits/deep/keep", "");
    ASSERT_TRUE(QFile::link(path("old/edits/deep"), path("link")));
    save_recipe(path("link/r.json"), {.source = path("old/photos/a.png")});
    EXPECT_EQ(load_recipe(path("link/r.json")).source, path("old/photos/a.png"));
    ASSERT_TRUE(QDir().rename(path("old"), path("new")));
    EXPECT_EQ(load_recipe(path("new/edits/deep/r.json")).source, path("new/photos/a.png"));
}

using Presets = ScratchTest;

TEST_F(Presets, EveryBuiltInOneRunsOnEveryFormat) {
    const PresetList list = list_presets(path());
    ASSERT_GE(list.presets.size(), 3U);
    Engine engine({.device = {DeviceChoice::Kind::cpu}});
    for (const Preset& preset : list.presets) {
        EXPECT_TRUE(preset.built_in && find_preset(preset.name, path()).stack.steps == preset.stack.steps);
        for (const PixelFormat format : {PixelFormat::gray8, PixelFormat::gray16, PixelFormat::gray32f,
                                         PixelFormat::rgba8, PixelFormat::rgba16, PixelFormat::rgba32f}) {
            EXPECT_NO_THROW(engine.apply(make_noise({64, 2, format}, 1), preset.stack)) << preset.name.toStdString();
        }
    }
}

TEST_F(Presets, TheUsersAreSavedReplacedAndRemovedByName) {
    const QString folder = path("presets");
    for (const QString name : {"Soft", "../B/W 100%2F", ".v1.2 雪"}) {
        save_preset(name, {{parse_step("box")}}, folder);
        save_preset(name.toUpper(), {{parse_step("sobel")}}, folder);
        EXPECT_EQ(files("presets").size(), 1);
        EXPECT_EQ(list_presets(folder).presets.back().name, name);
        EXPECT_EQ(find_preset(name.toLower(), folder).stack.steps.at(0).filter->id, "sobel");
        remove_preset(name, folder);
        EXPECT_THROW(find_preset(name, folder), UsageError);
    }
    EXPECT_THROW(save_preset(" ", {}, folder), UsageError);
    EXPECT_THROW(save_preset("black-and-white", {}, folder), UsageError);
    EXPECT_THROW(remove_preset("Vivid", folder), Error);
}

TEST_F(Presets, ABrokenOneHidesNoOther) {
    write("Broken.json", "{");
    save_preset("Good", {}, path());
    const PresetList list = list_presets(path());
    EXPECT_EQ(list.presets.back().name, "Good");
    EXPECT_TRUE(mentions(list.problems.join(' '), {"Broken.json"}));
}

TEST(CopiedCommand, QuotesOnlyWhatAShellWouldChange) {
    EXPECT_EQ(
        apply_command("-a.png", "it's.jpg", {{parse_step("box:radius=3,border=wrap")}}, "cuda:1",
                      {.quality = 80, .strip = Strip::all})
            .toStdString(),
        R"(warpshop-cli apply ./-a.png -o 'it'\''s.jpg' -f box:radius=3,border=wrap --precision file --no-edits --device cuda:1 --quality 80 --strip all)");
    EXPECT_EQ(shell_word(""), "''");
    EXPECT_EQ(shell_word("a\n"), "'a\n'");
}

}  // namespace
}  // namespace warpshop
