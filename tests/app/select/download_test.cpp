#include "tests/app/cli/cli_test.h"
#include "tests/support/hub.h"

namespace warpshop {
namespace {

using test::Hub;

class Downloading : public CliTest {
protected:
    void fetch() const {
        model.fetch([](qint64 /*bytes*/) {}, {});
    }

    Hub hub{path("cache")};
    ModelFile model = Hub::model();
};

TEST_F(Downloading, AsksOnceForThePinnedRevisionAndKeepsItInTheHubsCache) {
    EXPECT_FALSE(model.is_present());
    EXPECT_TRUE(mentions(refusal<Error>([&] { model.read(); }), {"warpshop-cli model fetch"}));
    EXPECT_TRUE(hub.requests().isEmpty());

    hub.variables.set("HF_TOKEN", "made-up");
    std::vector<qint64> progress;
    model.fetch([&](qint64 bytes) { progress.push_back(bytes); }, {});
    ASSERT_GT(progress.size(), 1U);
    EXPECT_EQ(progress.back(), model.bytes);
    EXPECT_TRUE(read("cache/models--maker--model/snapshots/0123abcd/model.safetensors") == Hub::content());
    fetch();
    ASSERT_EQ(hub.requests().size(), 1);
    EXPECT_TRUE(
        mentions(hub.requests()[0], {"GET /maker/model/resolve/0123abcd/model.safetensors ", "Bearer made-up"}));
}

TEST_F(Downloading, ACutOrWrongFileIsNamedAndNotKept) {
    const QByteArray right = Hub::content();
    hub.variables.set("HF_HUB_DOWNLOAD_TIMEOUT", "1");
    for (const auto& [reply, words] :
         std::vector<std::pair<Hub::Reply, QString>>{{{right.left(1000), right.size()}, "127.0.0.1"},
                                                     {{right.left(1000)}, "it has 1000 bytes"},
                                                     {{right + "more"}, "longer"},
                                                     {{right.toUpper()}, "SHA-256"},
                                                     {{"", -1, "404 Not Found"}, "404"},
                                                     {{"", right.size(), "200 OK", true}, "slow"}}) {
        hub.answer(reply);
        EXPECT_TRUE(mentions(refusal<Error>([&] { fetch(); }), {"cannot download the model", words}));
        EXPECT_TRUE(files(QFileInfo(model.path()).path()).isEmpty());
    }
}

TEST_F(Downloading, CanBeCancelledWhileTheServerIsSilent) {
    hub.answer({"weights", model.bytes, "200 OK", true});
    std::stop_source stop;
    EXPECT_THROW(model.fetch([&](qint64 /*bytes*/) { stop.request_stop(); }, stop.get_token()), Cancelled);
    EXPECT_FALSE(QFileInfo::exists(model.path()));
}

TEST_F(Downloading, ADamagedCopyIsRefusedAndOnlyTheCachesIsReplaced) {
    write(model.path(), Hub::content().toUpper());
    EXPECT_TRUE(mentions(refusal<Error>([&] { model.read(); }), {model.path(), "SHA-256"}));
    fetch();
    EXPECT_TRUE(model.read() == Hub::content().toStdString());

    hub.variables.set("WARPSHOP_MODEL_DIR", path("mine"));
    write("mine/model.safetensors", "another model");
    EXPECT_TRUE(mentions(refusal<Error>([&] { fetch(); }), {"mine/model.safetensors", "it has 13 bytes"}));
    EXPECT_EQ(read("mine/model.safetensors"), "another model");
}

TEST_F(Downloading, TheHubsVariablesSayWhereAndWhether) {
    hub.variables.set("HF_HUB_OFFLINE", "true");
    EXPECT_TRUE(mentions(refusal<Error>([&] { fetch(); }), {"HF_HUB_OFFLINE"}));
    EXPECT_TRUE(hub.requests().isEmpty());
    for (const char* name : {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME"}) hub.variables.set(name, "");
    hub.variables.set("XDG_CACHE_HOME", path("xdg"));
    EXPECT_TRUE(model.path().startsWith(path("xdg/huggingface/hub/models--")));
    hub.variables.set("HF_HOME", "~/hf");
    EXPECT_TRUE(model.path().startsWith(QDir::homePath() + "/hf/hub/models--"));
}

TEST_F(Downloading, OnlyFetchTouchesTheNetwork) {
    write_noise("in.png");
    write("sky.json",
          R"({"warpshop": 3, "steps": [{"filter": "invert", "mask": [{"shape": "object", "points": [[0, 0]]}]}]})");
    EXPECT_TRUE(ends(run({"apply", "in.png", "-o", "out.png", "--recipe", "sky.json"}), 1, {"model fetch"}));
    EXPECT_FALSE(files().contains("out.png"));
    EXPECT_TRUE(hub.requests().isEmpty());
    EXPECT_TRUE(ends(run({"model", "fetch"}), 1, {"should have 155908064"}));
    EXPECT_TRUE(mentions(hub.requests().join(' '), {"/facebook/sam2.1-hiera-tiny/resolve/de431c40"}));
}

}  // namespace
}  // namespace warpshop
