// What leaves the window is what its canvas shows.

#include <QApplication>
#include <QListView>
#include <QMessageBox>
#include <QOpenGLWidget>
#include <QUndoStack>
#include <random>

#include "app/recipe/edits.h"
#include "tests/support/stacks.h"
#include "tests/ui/window/editor_test.h"
#include "ui/batch/batch_dialog.h"

namespace warpshop {
namespace {

class Leaving : public EditorTest {
protected:
    void SetUp() override {}

    void start_in_folder(const QStringList& names) {
        uint32_t seed = 0;
        for (const QString& name : names) write_noise(name, {300, 200}, ++seed);
        start();
        press("F5");
        window->open(path());
        settle();
    }

    void show(const QString& name) {
        window->open(path(name));
        settle();
    }

    void hide_the_face() {
        press("n");
        drag_picture({0.3, 0.3}, {0.7, 0.7});
        press("Escape");
    }

    QString export_pictures() {
        press("ctrl+shift+e");
        return run_batch_dialog();
    }

    /// At full size, of the very scene that the canvas paints.
    Image on_canvas() {
        settle();
        const Scene& scene = canvas().frame()->request.scene;
        return test::apply_on_cpu(*scene.source, scene.stack.steps, scene.stack.precision);
    }

    static bool is_black_in_the_middle(const Image& image) {
        return image.view().row<uint32_t>(100)[150] == 0xff000000;
    }
    static bool is_asking() { return qobject_cast<QMessageBox*>(QApplication::activeModalWidget()) != nullptr; }
};

TEST_F(Leaving, TheOpenPictureIsExportedAsShownWhateverBecameOfItsFile) {
    start_in_folder({"a.png", "b.png"});
    for (const char* change :
         {"touch a.png", "exiftool -q -overwrite_original -Rating=2 a.png", "convert rose: a.png"}) {
        run_shell(QString("rm -rf export; ") + change);
        hide_the_face();
        press("ctrl+a");
        EXPECT_TRUE(mentions(export_pictures(), {"2 saved"})) << change;
        EXPECT_TRUE(is_black_in_the_middle(picture("export/a.png"))) << change;
        EXPECT_TRUE(same_pixels(picture("export/a.png"), on_canvas())) << change;
        press("ctrl+z");
    }
    EXPECT_TRUE(load_picture(path("export/a.png")).metadata.xmp.contains("Rating"));
}

TEST_F(Leaving, ARatingFromAnotherProgramChangesNothing) {
    start_in_folder({"a.jpg"});
    hide_the_face();
    press("ctrl+q");
    quit();
    run_shell("exiftool -q -overwrite_original -Rating=5 -Keywords=best a.jpg");
    start();
    show("a.jpg");
    EXPECT_FALSE(is_asking());
    EXPECT_EQ(steps(), QStringList("fill"));
    export_pictures();
    EXPECT_TRUE(is_black_in_the_middle(picture("export/a.jpg")));
}

TEST_F(Leaving, NothingLeavesWhileTheEditsAreInDoubt) {
    start_in_folder({"a.png", "b.png"});
    hide_the_face();
    show("b.png");
    write_noise("a.png", {300, 200}, 7);
    press("ctrl+a");
    EXPECT_TRUE(mentions(export_pictures(), {"1 saved, 1 failed"}));
    EXPECT_EQ(files("export"), QStringList("b.png"));

    show("a.png");
    for (const char* keys : {"ctrl+s", "ctrl+c", "ctrl+b", "ctrl+shift+e"}) {
        ASSERT_TRUE(mentions(words_in(), {"a.png has changed", "Nothing is saved"}));
        press(QString("alt+l ") + keys);
    }
    press("alt+a");
    run_batch_dialog();
    EXPECT_TRUE(is_black_in_the_middle(picture("export/a.png")));
    show("b.png");
    show("a.png");
    EXPECT_FALSE(is_asking());
    EXPECT_EQ(steps(), QStringList("fill"));
}

TEST_F(Leaving, ARenamedPictureTakesItsSidecarAlong) {
    start_in_folder({"a.png", "b.png"});
    hide_the_face();
    show("b.png");
    run_shell("mv a.png c.png");
    press("ctrl+comma Escape Escape");
    const QAbstractItemModel* strip = control<QListView>("Filmstrip")->model();
    wait_until("the filmstrip follows", [&] { return strip->index(1, 0).data() == "c.png"; });
    show("c.png");
    show("b.png");
    EXPECT_EQ(files(), QStringList({"b.png", "c.png", "c.png.warpshop.json"}));
    write_noise("c.png", {300, 200}, 7);
    press("ctrl+a");
    EXPECT_TRUE(mentions(export_pictures(), {"1 saved, 1 failed", "c.png has changed"}));
}

TEST_F(Leaving, RenumberedPicturesKeepTheirOwnEdits) {
    start_in_folder({"1.png", "2.png"});
    add_filter("invert");
    show("2.png");
    hide_the_face();
    press("ctrl+w");
    run_shell("mv 2.png 3.png && mv 1.png 2.png");
    for (int round = 0; round < 2; ++round) {
        show("2.png");
        EXPECT_EQ(steps(), QStringList("invert"));
        show("3.png");
        EXPECT_EQ(steps(), QStringList("fill"));
    }
    EXPECT_EQ(files(), QStringList({"2.png", "2.png.warpshop.json", "3.png", "3.png.warpshop.json"}));
}

TEST_F(Leaving, ADamagedSidecarIsSetAsideOnlyWhenTheUserSaysSo) {
    write("a.png.warpshop.json", "{");
    start_in_folder({"a.png"});
    EXPECT_TRUE(mentions(words_in(), {"cannot be read"}));
    press("Escape ctrl+shift+e");
    ASSERT_TRUE(is_asking());
    EXPECT_EQ(read("a.png.warpshop.json"), "{");
    press("alt+w");
    EXPECT_TRUE(mentions(run_batch_dialog(), {"1 saved"}));
    EXPECT_EQ(files(), QStringList({"a.png", "a.png.2.warpshop.json", "export"}));
}

TEST_F(Leaving, APasteLeavesHiddenPartsWhereTheyAreAndOneUndoTakesItBack) {
    start_in_folder({"a.png", "b.png", "c.png"});
    const auto stored = [&](const char* name) {
        QStringList ids;
        for (const Step& step : in_effect(EditFinder().find(path(name)).stack()).steps)
            ids << QString::fromStdString(step.filter->id);
        return ids.join(' ');
    };
    const auto paste_to_all = [&] {
        press("ctrl+alt+c ctrl+a ctrl+alt+v");
        settle();
    };
    show("b.png");
    hide_the_face();
    show("a.png");
    add_filter("invert");
    paste_to_all();
    EXPECT_EQ(stored("b.png"), "invert fill");
    EXPECT_EQ(stored("c.png"), "invert");
    press("ctrl+z");
    settle();
    EXPECT_EQ(steps(), QStringList("invert"));
    EXPECT_EQ(stored("b.png"), "fill");
    EXPECT_FALSE(files().contains("c.png.warpshop.json"));

    show("b.png");
    add_filter("sobel");
    paste_to_all();
    EXPECT_EQ(stored("a.png"), "sobel");
    EXPECT_EQ(stored("c.png"), "sobel");
}

TEST_F(Leaving, ACropFrameCountsWithoutEnter) {
    start_in_folder({"a.png"});
    press("c");
    drag_picture({0.25, 0.25}, {0.75, 0.75});
    export_pictures();
    EXPECT_NEAR(picture("export/a.png").info().width, 150, 2);
    EXPECT_TRUE(same_pixels(picture("export/a.png"), on_canvas()));
}

TEST_F(Leaving, YouSeeWhatYouAimAt) {
    start_in_folder({"a.png"});
    for (const char* tool : {"", "r", "b"}) {
        add_filter("fill");
        if (*tool != 0) press(tool);
        EXPECT_TRUE(same_pixels(on_canvas(), picture("a.png"))) << tool;
        drag_picture({0.45, 0.45}, {0.55, 0.55});
        EXPECT_EQ(steps(), QStringList("fill"));
        EXPECT_TRUE(is_black_in_the_middle(on_canvas())) << tool;
        EXPECT_EQ(on_canvas().view().row<uint32_t>(0)[0], picture("a.png").view().row<uint32_t>(0)[0]);
        press("Escape ctrl+z ctrl+z");
    }
}

TEST_F(Leaving, AnExportHasNoPlaceOrSerialNumberAndASaveHasBoth) {
    start_in_folder({"a.jpg"});
    run_shell("exiftool -q -overwrite_original -GPSLatitude=51 -SerialNumber=SN1 -ISO=200 a.jpg");
    export_pictures();
    run_shell("test \"$(exiftool -s3 -GPSLatitude -SerialNumber -ISO export/a.jpg)\" = 200");
    press("ctrl+s Return Return");
    settle();
    run_shell("test $(exiftool -s3 -GPSLatitude -SerialNumber -ISO a-edited.jpg | wc -l) = 3");
}

TEST_F(Leaving, ReplacingAMotionPhotoAsks) {
    write_noise("still.jpg");
    const QByteArray moving = read("still.jpg") + QByteArray(
                                                      "\0\0\0\x18"
                                                      "ftypmp42video",
                                                      17);
    write("a.jpg", moving);
    start();
    show("a.jpg");
    press("ctrl+s");
    choose_file("a.jpg");
    EXPECT_TRUE(mentions(words_in(), {"video"}));
    press("Return");
    settle();
    EXPECT_EQ(read("a.jpg"), moving);
}

/// Edits, outside changes, pastes, renames and undos in a seeded order. After each export, every written picture is
/// held against the canvas, and against what the user last saw of that picture.
class LeavingAtRandom : public Leaving, public testing::WithParamInterface<int> {
protected:
    size_t pick(size_t choices) { return random_() % choices; }

    void answer() {
        while (is_asking()) {
            const bool is_doubt = words_in().contains("Nothing is saved");
            const bool applies = is_doubt && !words_in().contains("cannot be read") && pick(2) == 0;
            press(!is_doubt ? "alt+d" : applies ? "alt+a" : "alt+w");
            settle();
        }
    }

    void visit(const QString& name) {
        show(name);
        answer();
    }

    /// While a picture is open and changed from outside, its edits are not in its sidecar.
    void remember() {
        settle();
        const QString name = document.source().name;
        if (is_spoilt_.contains(name)) return;
        hidden_[name].clear();
        std::ranges::copy_if(document.steps(), std::back_inserter(hidden_[name]), &Step::hides);
    }

    void change_from_outside() {
        QString& name = names_[static_cast<qsizetype>(pick(names_.size()))];
        const bool is_open = name == document.source().name;
        const size_t kind = pick(5);
        if (kind < 2)
            return run_shell(
                (kind == 0 ? "touch " : QString("exiftool -q -overwrite_original -Rating=%1 ").arg(pick(6))) + name);
        wait_until("the edits are kept",
                   [&] { return is_spoilt_.contains(document.source().name) || !document.is_modified(); });
        if (kind == 2 && !is_spoilt_.contains(name) && !is_damaged_.contains(name)) {
            const QString old = std::exchange(name, QString("%1.png").arg(++serial_));
            run_shell("mv " + old + ' ' + name);
            hidden_[name] = hidden_[old];
            window->open(path());
            settle();
            answer();
            if (is_open) visit(name);
        } else if (kind == 3) {
            write_noise(name, {300, 200}, ++serial_);
            is_spoilt_.insert(name);
        } else if (kind == 4 && !is_open) {
            write(sidecar_path(name), "{");
            is_damaged_.insert(name);
        }
    }

    void export_and_compare() {
        run_shell("rm -rf export");
        press("ctrl+a");
        export_pictures();
        const QString open = document.source().name;
        ASSERT_TRUE(same_pixels(picture("export/" + open), on_canvas()));
        const QStringList written = files("export");
        for (const QString& name : names_) {
            const bool is_sound = !is_spoilt_.contains(name) && !is_damaged_.contains(name);
            ASSERT_TRUE(written.contains(name) || !is_sound) << name.toStdString();
            const std::vector<Step> hidden = hidden_[name];
            if (name == open) continue;
            show(name);
            if (is_spoilt_.contains(open) && words_in().contains("Save the changes")) {
                press("alt+d");
                settle();
            }
            ASSERT_EQ(is_asking(), !written.contains(name)) << name.toStdString();
            if (!is_asking()) {
                ASSERT_TRUE(same_pixels(picture("export/" + name), on_canvas())) << name.toStdString();
                for (const Step& step : hidden)
                    ASSERT_TRUE(!is_sound || std::ranges::count(document.steps(), step) > 0) << name.toStdString();
            }
            answer();
            arrive();
        }
    }

    void arrive() {
        is_spoilt_.remove(document.source().name);
        is_damaged_.remove(document.source().name);
        remember();
    }

    void make_a_move() {
        const size_t kind = pick(10);
        if (kind < 2) {
            Step step = parse_step(kind == 0 ? "fill" : "pixelate");
            const double left = 0.1 * static_cast<double>(pick(8));
            step.set_mask({{.form = Form::rectangle, .from = {left, 0.3}, .to = {left + 0.2, 0.7}}});
            document.add_step(step);
        } else if (kind == 2) {
            document.add_step(parse_step(std::array{"invert", "flip", "gain:scale=0.9"}.at(pick(3))));
        } else if (kind == 3) {
            press("ctrl+z");
        } else if (kind == 4) {
            press("ctrl+alt+c ctrl+a ctrl+alt+v");
        } else if (kind == 5) {
            visit(names_[static_cast<qsizetype>(pick(names_.size()))]);
            arrive();
        } else if (kind < 9) {
            change_from_outside();
        } else {
            export_and_compare();
        }
    }

    QStringList names_{"a.png", "b.png", "c.png"};
    std::mt19937 random_{static_cast<unsigned>(GetParam())};
    uint32_t serial_ = 10;
    std::map<QString, std::vector<Step>> hidden_;
    /// Those whose pixels, or whose sidecar, another program has changed since they were last opened.
    QSet<QString> is_spoilt_;
    QSet<QString> is_damaged_;
};

TEST_P(LeavingAtRandom, WhatIsWrittenEqualsTheCanvasOrNothingIsWritten) {
    start_in_folder(names_);
    const int moves = std::max(qEnvironmentVariableIntValue("WARPSHOP_STORM_MOVES"), 40);
    for (int move = 0; move < moves; ++move) {
        SCOPED_TRACE(move);
        const Document::Source before = document.source();
        ASSERT_NO_FATAL_FAILURE(make_a_move());
        document.shows(before) ? remember() : arrive();
    }
    export_and_compare();
}

INSTANTIATE_TEST_SUITE_P(Seeds, LeavingAtRandom, testing::Values(1, 2, 3));

}  // namespace
}  // namespace warpshop
