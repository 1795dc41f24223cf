#include <QClipboard>
#include <QRegularExpression>
#include <QStatusBar>

#include "tests/support/gpu.h"
#include "tests/ui/window/editor_test.h"

namespace warpshop {
namespace {

/// The two jobs that the editor is for, from start to finish.
class WholeJob : public EditorTest {
protected:
    void drag_and_see_change(const QString& slider, double to) {
        const QImage picture = canvas().picture().grabFramebuffer();
        const QImage plot = control("Times of recent frames")->grab().toImage();
        const int entries = document.history()->count();
        drag_slider(slider, to);
        settle();
        EXPECT_NE(canvas().picture().grabFramebuffer(), picture) << slider.toStdString();
        EXPECT_EQ(document.history()->count(), entries + 1) << slider.toStdString();
        wait_until("the plot changes", [&] { return control("Times of recent frames")->grab().toImage() != plot; });
    }

    void filter_and_save(DisplayPath display_path, const QString& device) {
        open_photo("sunset_pier_20mp.jpg");
        EXPECT_TRUE(same_pixels(result(), picture("it's a photo.jpg")));
        EXPECT_EQ(worker->status().path, display_path) << worker->status().reason.toStdString();
        EXPECT_TRUE(mentions(
            words_in(window->statusBar()),
            {worker->status().device, display_path == DisplayPath::interop ? "interop" : worker->status().path_name(),
             QString::number(result().info().width), "8-bit RGB"}));

        drag_and_see_change("Box Blur: Radius", 0.18);
        drag_and_see_change("Box Blur: Iterations", 0.25);
        drag_and_see_change("Sobel Edges: Scale", 0.8);
        drag_and_see_change("Rotate: Angle", 0.55);
        ASSERT_EQ(steps().size(), 3);
        EXPECT_TRUE(mentions(steps().join(' '), {"box:radius=", ",iterations=", " sobel:scale=", " rotate:angle="}));
        EXPECT_TRUE(window->isWindowModified());

        press("ctrl+e");
        choose_file("timings.csv");
        wait_until("the timings are written", [&] { return files().contains("timings.csv"); });
        EXPECT_TRUE(mentions(read("timings.csv"),
                             {"image,filter,", ",box,", ",sobel,", ",rotate,", ",live,", worker->status().device}));

        press("ctrl+s");
        choose_file("window.png");
        press("Return");
        settle();
        EXPECT_FALSE(window->isWindowModified());
        run_shell("warpshop-cli apply *.jpg -o command.png --precision file --device " + device + " -f " +
                  steps().join(" -f "));
        EXPECT_TRUE(same_pixels(picture("window.png"), picture("command.png")));
    }

    /// Between two places given as fractions of the picture shown.
    void drag_on_picture(QPointF from, QPointF to) {
        const ImageInfo shown = canvas().frame()->result;
        const auto on_screen = [&](QPointF at) {
            return canvas().to_widget({at.x() * shown.width, at.y() * shown.height}).toPoint();
        };
        drag(&canvas(), on_screen(from), on_screen(to));
    }

    void edit_a_photo() {
        press("h");
        drag_on_picture({0.2, 0.5}, {0.8, 0.53});
        settle();
        ASSERT_EQ(steps().size(), 1);
        EXPECT_GT(document.selected_step()->number("angle"), 0.5);
        press("c");
        drag_on_picture({0.1, 0.15}, {0.9, 0.8});
        press("Return");
        add_filter("lev");
        drag_slider("Levels: Black", 0.12);
        add_filter("sharp");
        drag_slider("Unsharp Mask: Amount", 0.45);
        add_filter("resize");
        enter_number("Resize: Width", "1600");
        press("ctrl+Up");
        EXPECT_TRUE(steps().join(' ').contains(
            QRegularExpression(R"(^rotate:\S+ crop:\S+ levels:black=\S+ resize:width=1600 unsharp:amount=\S+$)")))
            << steps().join(' ').toStdString();
    }

    void edit_and_reproduce(const QString& device) {
        open_photo("ashim_dsilva_6mp.jpg");
        edit_a_photo();
        const std::vector<Step> edited = document.steps();
        constexpr int edits = 9;
        ASSERT_EQ(document.history()->count(), edits);
        for (int edit = 0; edit < edits; ++edit) press("ctrl+z");
        EXPECT_EQ(document.steps(), starting_stack().steps);
        EXPECT_FALSE(window->isWindowModified());
        for (int edit = 0; edit < edits; ++edit) press("ctrl+shift+z");
        ASSERT_EQ(document.steps(), edited);

        press("ctrl+s Return Return");
        settle();
        const Image saved = picture("it's a photo-edited.jpg");
        EXPECT_EQ(saved.info().width, 1600);
        press("ctrl+alt+s");
        choose_file("recipe");
        settle();
        const Image pixels = result();
        const QImage screen = canvas().picture().grabFramebuffer();

        press("ctrl+shift+c");
        const QString command = QApplication::clipboard()->text();
        EXPECT_TRUE(mentions(command, {"--device " + device}));
        ASSERT_TRUE(QFile::remove(path("it's a photo-edited.jpg")));
        run_shell(command);
        EXPECT_TRUE(same_pixels(picture("it's a photo-edited.jpg"), saved));

        press("ctrl+w");
        ASSERT_FALSE(document.is_open());
        press("ctrl+o");
        choose_file("recipe.json");
        settle();
        EXPECT_EQ(document.steps(), edited);
        EXPECT_TRUE(same_pixels(result(), pixels));
        EXPECT_EQ(canvas().picture().grabFramebuffer(), screen);
    }
};

using GpuWholeJob = WholeJob;

TEST_F(WholeJob, FourSlidersGiveWhatTheCommandLineGives) {
    start();
    filter_and_save(DisplayPath::cpu, "cpu");
}

TEST_F(GpuWholeJob, FourSlidersGiveWhatTheCommandLineGives) {
    WARPSHOP_NEED_GPU();
    start({});
    // Only a display that the card itself draws has interop, and a host that requires the GPU provides one.
    filter_and_save(test::gpu_required() ? DisplayPath::interop : worker->status().path, "cuda");
}

TEST_F(WholeJob, AnEditedPhotoComesBackFromItsRecipeAndItsCommand) {
    start();
    edit_and_reproduce("cpu");
}

TEST_F(GpuWholeJob, AnEditedPhotoComesBackFromItsRecipeAndItsCommand) {
    WARPSHOP_NEED_GPU();
    start({});
    edit_and_reproduce("cuda");
}

}  // namespace
}  // namespace warpshop
