#include <QCryptographicHash>
#include <QSpinBox>

#include "app/recipe/recipe.h"
#include "gpu/filters/registry.h"
#include "tests/ui/window/editor_test.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {
namespace {

using ChangedFiles = EditorTest;

TEST_F(ChangedFiles, SavingAsksIfAnotherProgramChangedTheFile) {
    start_with_picture();
    press("period ctrl+s Return Return");
    settle();
    write("photo-edited.png", "another program's work");
    press("period ctrl+s");
    EXPECT_TRUE(mentions(words_in(), {"Another program has changed"}));
    press("Return");
    settle();
    EXPECT_EQ(read("photo-edited.png"), "another program's work");
    press("ctrl+s alt+r");
    settle();
    EXPECT_TRUE(same_pixels(picture("photo-edited.png"), result()));
    press("period ctrl+s");
    settle();
    EXPECT_FALSE(document.is_modified());
}

TEST_F(ChangedFiles, WorkWhoseFileHasGoneIsUnsavedAgain) {
    start_with_picture();
    press("period ctrl+s Return Return");
    settle();
    ASSERT_TRUE(QFile::remove(path("photo-edited.png")));
    press("ctrl+q");
    EXPECT_TRUE(mentions(words_in(), {"Save the changes"}));
    EXPECT_TRUE(mentions(words_in(&window->workspace().notices), {"photo-edited.png has been moved or deleted"}));
}

TEST_F(ChangedFiles, ARecipeHoldsTheHashOfWhatWasOpened) {
    start_with_picture();
    const QString opened = QCryptographicHash::hash(read("photo.png"), QCryptographicHash::Sha256).toHex();
    press("period");
    write_noise("photo.png");
    for (const char* name : {"replaced.json", "deleted.json"}) {
        press("ctrl+alt+s");
        choose_file(name);
        settle();
        EXPECT_EQ(load_recipe(path(name)).fingerprint.file, opened);
        EXPECT_TRUE(mentions(words_in(&window->workspace().notices), {"photo.png", "changed or gone"}));
        EXPECT_TRUE(document.is_modified());
        QFile::remove(path("photo.png"));
    }
}

TEST_F(ChangedFiles, SavingUnderADeletedSourcesNameSaysThatTheStepsGo) {
    start_with_picture();
    ASSERT_TRUE(QFile::remove(path("photo.png")));
    press("period ctrl+s");
    choose_file("photo.png");
    EXPECT_TRUE(mentions(words_in(), {"history are cleared"}));
}

TEST_F(ChangedFiles, ReplacingTheOriginalNamesItsPagesAndKeepsItsQuality) {
    run_shell("convert -size 40x30 xc:red xc:blue pages.tif; convert -size 40x30 plasma: -quality 98 fine.jpg");
    start();
    const auto save_over = [&](const QString& name) {
        window->open(path(name));
        settle();
        press("ctrl+s");
        choose_file(name);
    };
    const QByteArray pages = read("pages.tif");
    save_over("pages.tif");
    EXPECT_TRUE(mentions(words_in(), {"only the first is kept"}));
    press("Return");
    settle();
    EXPECT_EQ(read("pages.tif"), pages);

    save_over("fine.jpg");
    EXPECT_EQ(control<QSpinBox>("Quality")->value(), 98);
    press("alt+r");
    settle();
    run_shell("test $(identify -format %Q fine.jpg) = 98");
    EXPECT_EQ(EditorSettings::load().save.quality, SaveOptions().quality);
}

TEST_F(ChangedFiles, CancellingASlowSaveFreesTheEditor) {
    start_with_picture();
    press("ctrl+s Return Return");
    settle();
    const QByteArray saved = read("photo-edited.png");
    document.edit(std::vector(max_steps, parse_step("bilateral:radius=16,variant=reference")), 0, "Hours of work");
    press("ctrl+s");
    ASSERT_TRUE(window->workspace().jobs.is_writing());
    window->workspace().jobs.cancel();
    document.history()->undo();
    settle();
    EXPECT_EQ(read("photo-edited.png"), saved);
}

}  // namespace
}  // namespace warpshop
