#include <QClipboard>
#include <QDropEvent>
#include <QMimeData>
#include <QWindow>

#include "app/recipe/recipe.h"
#include "gpu/filters/registry.h"
#include "tests/ui/window/editor_test.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {
namespace {

using WindowFiles = EditorTest;

TEST_F(WindowFiles, ABadFileIsNamedAndTheDocumentStays) {
    start_with_picture();
    write("cut.png", read("photo.png").left(5000));
    write("unknown.json", R"({"warpshop": 1, "steps": [{"filter": "invert"}, {"filter": "box", "swirl": 1}]})");
    write("orphan.json", R"({"warpshop": 1, "source": "gone.png", "steps": []})");
    const auto before = document.source().picture;
    for (const auto& [name, word] : {std::pair("cut.png", "cut.png"),
                                     {"<b>missing.png", "<b>missing.png"},
                                     {"unknown.json", "swirl"},
                                     {"orphan.json", "gone.png"}}) {
        window->open(path(name));
        settle();
        EXPECT_TRUE(mentions(words_in(), {name, word}));
        press("Return");
        EXPECT_EQ(document.source().picture, before);
        EXPECT_EQ(document.steps(), starting_stack().steps);
    }
}

TEST_F(WindowFiles, QuittingAsksAboutUnsavedWork) {
    start_with_picture();
    press("period ctrl+q");
    EXPECT_TRUE(mentions(words_in(), {"photo.png"}));
    press("Escape");
    EXPECT_TRUE(window->isVisible());

    press("ctrl+q Return Return Return");
    wait_until("the window closes", [&] { return !window->isVisible(); });
    EXPECT_TRUE(same_pixels(picture("photo-edited.png"), result()));
}

TEST_F(WindowFiles, OpeningAnotherPictureAsksAboutUnsavedWork) {
    start_with_picture();
    write_noise("other [*].png");
    press("period");
    window->open(path("other [*].png"));
    settle();
    EXPECT_EQ(document.source().name, "photo.png");
    press("alt+d");
    settle();
    EXPECT_EQ(window->windowHandle()->title(), "other [*].png — Warpshop");
    EXPECT_EQ(recent_files(), QStringList({path("other [*].png"), path("photo.png")}));
}

TEST_F(WindowFiles, SavingOverTheSourceAsksAndThenStartsAfresh) {
    start_with_picture();
    const QByteArray original = read("photo.png");
    press("period ctrl+s");
    const Image filtered = result();
    choose_file("photo.png");
    EXPECT_TRUE(mentions(words_in(), {"replaces the picture that you opened"}));
    press("Return");
    settle();
    EXPECT_EQ(read("photo.png"), original);

    press("ctrl+s");
    choose_file("photo.png");
    press("alt+r");
    settle();
    EXPECT_TRUE(same_pixels(picture("photo.png"), filtered));
    EXPECT_TRUE(same_pixels(result(), filtered));
    EXPECT_EQ(document.steps(), starting_stack().steps);
    EXPECT_EQ(document.history()->count(), 0);
    EXPECT_FALSE(document.is_modified());
}

TEST_F(WindowFiles, ALossIsAnnouncedAndAFailedSaveLeavesTheWorkUnsaved) {
    start_with_picture();
    ASSERT_TRUE(QDir(path()).mkdir("out"));
    press("period ctrl+s");
    choose_file("out/flat.JPG");
    EXPECT_FALSE(words_in().contains("16-bit"));
    press("Return");
    settle();

    document.add_step(parse_step("depth:bits=16"));
    press("ctrl+s");
    EXPECT_TRUE(mentions(words_in(), {"16"}));
    ASSERT_TRUE(QDir(path("out")).removeRecursively());
    press("Return");
    settle();
    EXPECT_TRUE(mentions(words_in(), {"not saved", "flat.JPG"}));
    EXPECT_TRUE(document.is_modified());
}

TEST_F(WindowFiles, ANumberThatIsStillBeingTypedIsSaved) {
    start_with_picture();
    press("ctrl+s Return Return");
    settle();
    click(control("Box Blur: Radius"));
    press("ctrl+a 7 ctrl+s");
    settle();
    EXPECT_EQ(steps(), QStringList("box:radius=7"));
    EXPECT_TRUE(same_pixels(picture("photo-edited.png"), result()));
}

TEST_F(WindowFiles, TheCopiedResultPastesAsUnsavedWork) {
    start_with_picture();
    press("period ctrl+c");
    settle();
    const Image filtered = result();
    press("ctrl+z ctrl+v alt+o");
    wait_until("it is open", [&] { return document.source().name == "Pasted"; });
    settle();
    EXPECT_TRUE(same_pixels(document.source().picture->image, filtered));
    EXPECT_TRUE(document.is_modified());
    QApplication::clipboard()->clear();
}

TEST_F(WindowFiles, ADroppedRecipeOpensWithAWarningForEachSurprise) {
    write_noise("фото #1.png");
    save_recipe(path("recipe.json"),
                {path("фото #1.png"), {QString(64, '0')}, {{parse_step("sobel:variant=texture,threads=64")}}});
    start();
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path("recipe.json"))});
    QDragEnterEvent enter({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window->windowHandle(), &enter);
    QApplication::sendEvent(window->windowHandle(), &drop);
    settle();
    EXPECT_TRUE(mentions(words_in(&window->workspace().notices), {"texture"}));
    EXPECT_TRUE(mentions(words_in(), {"фото #1.png has changed"}));
    press("alt+a");
    EXPECT_EQ(steps(), QStringList("sobel"));
}

TEST_F(WindowFiles, TheBatchDialogStartsFromTheOpenPicturesSteps) {
    start_with_picture();
    press("period ctrl+b alt+a");
    choose_file("photo.png");
    press("alt+o");
    type(path("out"));
    press("Return");
    wait_until("the batch ends", [] { return words_in().contains("1 saved"); });
    EXPECT_TRUE(same_pixels(picture("out/photo.png"), result()));
}

TEST_F(WindowFiles, ThePixelLimitIsASettingThatIsRemembered) {
    write_noise("large.bmp", {1200, 1000});
    start();
    press("ctrl+comma");
    enter_number("Largest picture", "1");
    quit();

    start();
    window->open(path("large.bmp"));
    settle();
    EXPECT_FALSE(document.is_open());
    EXPECT_TRUE(mentions(words_in(), {"large.bmp", "limit"}));
}

}  // namespace
}  // namespace warpshop
