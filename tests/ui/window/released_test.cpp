// `released` holds what each released build stored: format-1 is from 3749c3f, and format-2 from 0b1ef77. Its window
// was used and then killed, and its command line made the two results.

#include <QDirIterator>
#include <QSettings>

#include "app/autosave/work_folder.h"
#include "app/recipe/presets.h"
#include "tests/ui/window/editor_test.h"

namespace warpshop {
namespace {

class Released : public EditorTest, public testing::WithParamInterface<int> {
protected:
    void SetUp() override {
        const QDir stored(QString(":/released/format-%1").arg(GetParam()));
        for (QDirIterator entries(stored.path(), QDir::Files, QDirIterator::Subdirectories); entries.hasNext();) {
            const QString file = entries.next();
            write(stored.relativeFilePath(file), read(file));
        }
        run_shell("touch -d @1700000000 pictures/*.png");
        qputenv("XDG_DATA_HOME", path("local/share").toLocal8Bit());
    }

    void TearDown() override {
        EditorTest::TearDown();
        qputenv("XDG_DATA_HOME", data_home_);
    }

    void restore_settings() const {
        const QSettings old(path("warpshop.conf"), QSettings::IniFormat);
        for (const QString& key : old.allKeys()) QSettings().setValue(key, old.value(key));
    }

    /// One of them is switched off.
    static int stored_steps() { return GetParam() == 1 ? 5 : 7; }

private:
    QByteArray data_home_ = qgetenv("XDG_DATA_HOME");
};

TEST_P(Released, EditsGiveThePictureThatTheyGave) {
    // Sidecars came with format 2.
    const bool has_sidecar = GetParam() >= 2;
    start();
    window->open(path(has_sidecar ? "pictures/photo.png" : "pictures/photo.json"));
    settle();
    EXPECT_EQ(document.step_count(), stored_steps());
    EXPECT_TRUE(same_pixels(result(), picture("photo-result.png")));

    save_recipe(path("again.json"), {.stack = document.stack()});
    EXPECT_TRUE(read("again.json").contains(R"("warpshop": 3)"));
    for (const QString steps : {"--recipe again.json", has_sidecar ? "--edits" : "--recipe pictures/photo.json"})
        run_shell("warpshop-cli apply pictures/photo.png -o out.png --device cpu " + steps +
                  " && warpshop-cli compare out.png photo-result.png");
}

TEST_P(Released, APresetGivesThePictureThatItGave) {
    EXPECT_EQ(std::ssize(find_preset("My look").stack.steps), stored_steps() - 1);
    run_shell("warpshop-cli apply pictures/other.png --preset my-look -o out.png --device cpu");
    EXPECT_TRUE(same_pixels(picture("out.png"), picture("other-result.png")));
}

TEST_P(Released, UnsavedWorkIsRecovered) {
    start();
    window->start({});
    press("Return");
    wait_until("the work is back", [&] { return document.is_open(); });
    settle();
    EXPECT_EQ(document.step_count(), stored_steps());
    EXPECT_TRUE(same_pixels(result(), picture("other-result.png")));
}

TEST_P(Released, SettingsHold) {
    restore_settings();
    const EditorSettings settings = EditorSettings::load();
    EXPECT_EQ(settings.max_megapixels, 500);
    EXPECT_EQ(settings.save, (SaveOptions{.quality = 80, .strip = Strip::gps}));
    EXPECT_EQ(settings.sidecars, GetParam() == 1);
    EXPECT_TRUE(recent_files().first().endsWith("pictures/other.png"));
    const Treatment exported = last_export({}).treatment;
    EXPECT_EQ(exported.long_edge, GetParam() == 1 ? 0 : 1200);
    EXPECT_EQ(exported.save, (SaveOptions{.strip = Strip::personal}));
}

INSTANTIATE_TEST_SUITE_P(Formats, Released, testing::Values(1, 2));

}  // namespace
}  // namespace warpshop
