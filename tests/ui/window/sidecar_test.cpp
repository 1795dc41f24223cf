#include "app/recipe/sidecar.h"

#include <QApplication>
#include <QDirIterator>
#include <QSettings>

#include "app/autosave/work_folder.h"
#include "tests/ui/window/editor_test.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {
namespace {

class Sidecars : public EditorTest {
protected:
    void SetUp() override {}

    void open(const QString& name) {
        window->open(path(name));
        settle();
    }

    void edit_and_wait() {
        press("period");
        wait_until("the edit is kept", [&] { return !document.is_modified(); });
    }

    QString notice() const { return words_in(&window->workspace().notices); }

    const QString sidecar = "photo.png.warpshop.json";
};

TEST_F(Sidecars, MovingOnAsksNothingAndEachPictureKeepsItsUndo) {
    write_noise("other.png");
    start_with_picture();
    press("period");
    open("other.png");
    EXPECT_EQ(steps(), QStringList());
    press("ctrl+z");
    open("photo.png");
    EXPECT_EQ(steps(), QStringList("box:radius=15"));
    EXPECT_EQ(files(), QStringList({"other.png", "photo.png", sidecar}));
    press("ctrl+z ctrl+w");
    EXPECT_FALSE(document.is_open());
    EXPECT_EQ(files(), QStringList({"other.png", "photo.png"}));
}

TEST_F(Sidecars, StartingOverRemovesItAndCanBeUndone) {
    start_with_picture();
    edit_and_wait();
    action("Start Over")->trigger();
    wait_until("it is gone", [&] { return files().size() == 1; });
    press("ctrl+z");
    wait_until("it is back", [&] { return files().contains(sidecar); });
}

TEST_F(Sidecars, ADamagedOrNewerOneIsNeverWritten) {
    start_with_picture();
    for (const QByteArray text : {R"({"warpshop": 2, "steps": [)", R"({"warpshop": 99, "steps": []})", ""}) {
        write(sidecar, text);
        open("photo.png");
        EXPECT_TRUE(mentions(words_in(), {"cannot be read", sidecar}));
        press("alt+l period ctrl+w");
        EXPECT_TRUE(mentions(words_in(), {"Save the changes"}));
        press("alt+d");
        EXPECT_EQ(read(sidecar), text);
    }
}

TEST_F(Sidecars, OneThatAnotherWindowHasWrittenIsLeftAndTheWorkIsKeptForRecovery) {
    start_with_picture();
    edit_and_wait();
    const QByteArray theirs = R"({"warpshop": 1, "steps": [{"filter": "invert"}]})";
    write(sidecar, theirs);
    press("period");
    wait_until("the user is told", [&] { return notice().contains("cannot be kept"); });
    wait_until("the work is kept", [] {
        return QDirIterator(recovery_root(), {"recipe.json"}, QDir::Files, QDirIterator::Subdirectories).hasNext();
    });
    EXPECT_EQ(read(sidecar), theirs);
    EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Sidecars, NoEditIsAppliedTwice) {
    start_with_picture();
    edit_and_wait();
    press("ctrl+shift+s");
    choose_file("photo.png");
    press("alt+r");
    settle();
    EXPECT_EQ(files(), QStringList("photo.png"));

    edit_and_wait();
    press("ctrl+w");
    run_shell("warpshop-cli apply --recipe " + sidecar + " -o photo.png");
    EXPECT_EQ(files(), QStringList("photo.png"));
}

TEST_F(Sidecars, AnotherRecipeDoesNotReplaceIt) {
    start_with_picture();
    edit_and_wait();
    const QByteArray kept = read(sidecar);
    write("sketch.json", R"({"warpshop": 1, "source": "photo.png", "steps": [{"filter": "sobel"}]})");
    open("sketch.json");
    press("equal ctrl+w");
    EXPECT_TRUE(mentions(words_in(), {"Save the changes"}));
    EXPECT_EQ(read(sidecar), kept);
}

TEST_F(Sidecars, TheSettingTurnsThemOff) {
    start_with_picture();
    press("ctrl+comma");
    click(control("Keep edits"));
    press("Return period ctrl+w");
    EXPECT_TRUE(mentions(words_in(), {"Save the changes"}));
    EXPECT_EQ(files(), QStringList("photo.png"));
    EXPECT_FALSE(EditorSettings::load().sidecars);
}

}  // namespace
}  // namespace warpshop
