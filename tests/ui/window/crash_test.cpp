#include <QApplication>
#include <QDirIterator>
#include <QProcess>

#include "app/autosave/work_folder.h"
#include "app/recipe/recipe.h"
#include "tests/ui/window/editor_test.h"

namespace warpshop {
namespace {

class Crash : public EditorTest {
protected:
    static QStringList kept_recipes() {
        QStringList recipes;
        for (QDirIterator found(recovery_root(), {"recipe.json"}, QDir::Files, QDirIterator::Subdirectories);
             found.hasNext();) {
            recipes << found.next();
        }
        return recipes;
    }

    /// The real program opens photo.png, has its box radius raised by a key, and is killed.
    void edit_and_die() {
        const qsizetype before = kept_recipes().size();
        QProcess program;
        program.start(QApplication::applicationDirPath() + "/warpshop", {path("photo.png")});
        xdotool({"search", "--sync", "--all", "--onlyvisible", "--pid", QString::number(program.processId()), "--name",
                 "^photo.png", "windowfocus", "--sync"});
        xdotool({"sleep", "0.3", "key", "period"});
        wait_until("the edit is kept", [&] { return kept_recipes().size() > before; });
        program.kill();
        program.waitForFinished();
    }
};

TEST_F(Crash, TheNextStartOffersTheWorkBack) {
    write_noise("photo.png");
    edit_and_die();
    const QStringList abandoned = kept_recipes();
    start();
    window->start({});
    press("Return");
    wait_until("the work is back", [&] { return document.is_open(); });
    EXPECT_EQ(steps(), QStringList("box:radius=15"));
    EXPECT_EQ(document.source().path, path("photo.png"));
    EXPECT_TRUE(window->isWindowModified());
    wait_until("this window keeps the work", [&] { return kept_recipes().size() == 1 && kept_recipes() != abandoned; });

    press("ctrl+q alt+d");
    quit();
    EXPECT_EQ(kept_recipes(), QStringList());
}

TEST_F(Crash, NoOpenGlIsAMessage) {
    run_shell("env -u DISPLAY QT_QPA_PLATFORM=offscreen warpshop 2>errors; test $? = 1");
    EXPECT_TRUE(mentions(read("errors"), {"offers no OpenGL"}));
}

TEST_F(Crash, AnOpenWindowsWorkIsLeftAloneAndAFileOpensAfterTheOffer) {
    start_with_picture();
    press("equal");
    wait_until("the edit is kept", [] { return kept_recipes().size() == 1; });
    const QString own = kept_recipes().first();
    edit_and_die();
    EXPECT_EQ(load_recipe(own).stack.steps, document.steps());

    quit();
    start();
    window->start({path("photo.png")});
    press("alt+d");
    settle();
    EXPECT_TRUE(document.is_open());
    EXPECT_EQ(steps(), QStringList());
    EXPECT_EQ(kept_recipes(), QStringList());
}

}  // namespace
}  // namespace warpshop
