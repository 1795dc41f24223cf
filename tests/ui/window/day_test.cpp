// Four whole jobs, with the real mouse and keys.

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QOpenGLWidget>
#include <QSettings>
#include <QUndoStack>
#include <random>

#include "app/document/sample_picture.h"
#include "app/files/qt_image.h"
#include "app/recipe/edits.h"
#include "gpu/core/pixel_difference.h"
#include "tests/support/gpu.h"
#include "tests/support/stacks.h"
#include "tests/ui/window/editor_test.h"
#include "ui/batch/batch_dialog.h"

namespace warpshop {
namespace {

class Day : public EditorTest {
protected:
    void SetUp() override {}

    QStringList filters() const {
        QStringList ids;
        for (const QString& step : steps()) ids << step.section(':', 0, 0);
        return ids;
    }

    /// `format` is typed into the list of formats.
    void export_as(const QString& format, const QString& long_edge, const QString& depth = {}) {
        press("ctrl+shift+e alt+f");
        type(format);
        if (!depth.isEmpty()) {
            press("Tab");
            type(depth);
        }
        press("alt+n ctrl+a");
        type(long_edge);
        press("alt+s");
        const auto* dialog = qobject_cast<BatchDialog*>(QApplication::activeModalWidget());
        ASSERT_NE(dialog, nullptr);
        wait_until("the export has ended", [&] { return !dialog->is_running(); });
        EXPECT_FALSE(words_in().contains("failed")) << words_in().toStdString();
        take_screenshot("export");
        press("Escape");
    }

    void wait_for(const QString& name) {
        wait_until("the picture is open", [&] { return document.source().name == name; });
        settle();
    }

    void print_a_landscape(const RenderOptions& options) {
        start(options);
        press("F5");
        open_photo("sunset_pier_20mp.jpg");
        EXPECT_EQ(document.stack(), starting_stack(Layout::photo));
        EXPECT_EQ(files(), QStringList("it's a photo.jpg"));
        press("h");
        drag_picture({0.2, 0.5}, {0.8, 0.51});
        press("c");
        drag_picture({0.04, 0.04}, {0.96, 0.96});
        press("Return w");
        drag_picture({0.1, 0.1}, {0.3, 0.2});
        EXPECT_NE(document.steps()[0].number("temperature"), 0);
        drag_slider("Light: Highlights", 0.15);
        drag_slider("Light: Shadows", 0.9);
        enter_number("Detail: Clarity", "30");
        enter_number("Colour: Vibrance", "40");
        press("j");
        drag_picture({0.7, 0.3}, {0.7, 0.3});
        press("Escape");
        add_filter("vignette");
        EXPECT_EQ(filters(), QStringList({"heal", "exposure", "tone", "color", "rotate", "crop", "vignette"}));
        settle();
        take_screenshot("landscape");

        export_as("JPEG", "2048");
        const ImageInfo full = result().info();
        EXPECT_EQ(picture("export/it's a photo.jpg").info().width, std::min(2048, full.width));
        export_as("TIFF", "0", "16");
        const Image print = picture("export/it's a photo.tif");
        EXPECT_EQ(print.info(), with_depth(full, Depth::u16));
        EXPECT_LE(difference(print.view(), result().view()).max_difference, 257);
        const Stack today = document.stack();
        press("ctrl+q");
        EXPECT_FALSE(window->isVisible());
        quit();

        start(options);
        window->open(path("it's a photo.jpg"));
        settle();
        EXPECT_EQ(document.stack(), today);
        EXPECT_FALSE(window->isWindowModified());
        enter_number("Light: Exposure", "0.25");
        wait_until("the change is kept",
                   [&] { return EditFinder().find(document.source().path).stack() == document.stack(); });
    }

    void measure(const QString& name, const QString& threshold, float least, float most) {
        window->open(path(name));
        wait_for(name);
        const float full = canvas().frame()->result.full_scale();
        settle();
        EXPECT_EQ(canvas().frame()->request.scene.view.range, (ValueRange{least / full, most / full}));
        const QImage shown = canvas().picture().grabFramebuffer();
        EXPECT_GT(qGray(shown.pixel(spot({0.75, 0.5}))), 170);
        EXPECT_LT(qGray(shown.pixel(spot({0.25, 0.5}))), 85);
        EXPECT_TRUE(same_pixels(result(), picture(name)));
        EXPECT_EQ(canvas().frame()->extent.least, least);
        EXPECT_NEAR(canvas().frame()->extent.mean(), (least + most) / 2, (most - least) / 100);

        add_filter("denoise");
        add_filter("threshold");
        enter_number("Threshold: Level", threshold);
        drag_picture({0.75, 0.5}, {0.75, 0.5});
        take_screenshot("microscope");
        EXPECT_NEAR(canvas().frame()->extent.mean(), full / 2, full / 500);
        const auto* readout = window->findChild<QLabel*>("Pixel");
        wait_until("the pixel is read", [&] { return readout->text().contains("source"); });
        const PixelReadout pixel = *canvas().frame()->readout;
        EXPECT_EQ(pixel.values[0], full);
        EXPECT_EQ(pixel.source_values->at(0), read_levels(picture(name).view(), pixel.x, pixel.y).c[0]);
    }

    /// Dark on the left and bright on the right, with so much noise that no threshold parts them.
    template <class T>
    void write_specimen(const QString& name, Depth depth, float least, float most) {
        const Image image({400, 300, gray_format(depth)});
        std::mt19937 random(1);
        std::normal_distribution<float> noise(0, 0.1F);
        for (size_t index = 0; index < image.info().pixels(); ++index) {
            const bool is_probed = index / 400 > 140 && index / 400 < 160;
            const float part =
                std::clamp((index % 400 < 200 ? 0.25F : 0.75F) + (is_probed ? 0 : noise(random)), 0.F, 1.F);
            image.view().row<T>(0)[index] = static_cast<T>(least + part * (most - least));
        }
        save_picture(path(name), image.view());
    }

    void measure_two_specimens() {
        write_specimen<uint16_t>("twelve bits.tif", Depth::u16, 0, 4095);
        write_specimen<float>("floats.tif", Depth::f32, -30, 380);
        measure("twelve bits.tif", "2000", 0, 4095);
        EXPECT_EQ(document.selected_step()->number("level"), 2000.0 / 65535);
        measure("floats.tif", "175.5", -30, 380);
        EXPECT_EQ(steps().last(), "threshold:level=175.5");
    }
};

using GpuDay = Day;

TEST_F(Day, ALandscapeIsPrintedAndChangedTheNextDay) {
    print_a_landscape({.engine = {.device = {DeviceChoice::Kind::cpu}}});
}

TEST_F(GpuDay, ALandscapeIsPrintedAndChangedTheNextDay) {
    WARPSHOP_NEED_GPU();
    print_a_landscape({});
    EXPECT_EQ(worker->status().processor, Processor::cuda);
}

TEST_F(Day, AFolderOfTwelveGetsOneLook) {
    const Image sample = from_qimage(paint_sample(1800)).image;
    for (int number = 1; number <= 12; ++number) {
        const Image image =
            test::apply_on_cpu(sample, test::stack_of({number % 3 == 0 ? "rotate:angle=90,size=expand" : "flip"}));
        save_picture(path(QString("%1.jpg").arg(number)), image.view());
    }
    start();
    press("F5");
    window->open(path());
    wait_for("1.jpg");
    press("ctrl+Right");
    wait_for("2.jpg");
    press("c");
    drag_picture({0.1, 0.1}, {0.5, 0.6});
    press("Return ctrl+Left");
    wait_for("1.jpg");
    enter_number("Colour: Saturation", "-100");
    press("ctrl+alt+c ctrl+a ctrl+alt+v");
    settle();

    auto* strip = control<QListView>("Filmstrip");
    const auto thumbnail = [&](int row) {
        return strip->model()->index(row, 0).data(Qt::DecorationRole).value<QImage>();
    };
    wait_until("a thumbnail shows the look", [&] { return !thumbnail(2).isNull() && thumbnail(2).allGray(); });
    EXPECT_GT(thumbnail(2).height(), thumbnail(2).width());
    press("ctrl+Right");
    wait_for("2.jpg");
    EXPECT_EQ(filters(), QStringList({"crop", "color"}));
    press("ctrl+z");
    EXPECT_EQ(filters(), QStringList("crop"));
    press("ctrl+y");
    enter_number("Light: Exposure", "1");
    const QPoint fourth = strip->visualRect(strip->model()->index(3, 0)).center();
    drag(strip->viewport(), fourth, fourth);
    wait_for("4.jpg");
    enter_number("Light: Exposure", "-1");
    press("ctrl+a");
    take_screenshot("folder");
    export_as("PNG", "1600");

    ASSERT_EQ(files("export").size(), 12);
    EXPECT_EQ(picture("export/3.png").info().height, 1600);
    EXPECT_EQ(picture("export/12.png").info().height, 1600);
    EXPECT_EQ(picture("export/1.png").info().width, 1600);
    EXPECT_LT(picture("export/2.png").info().width, 800);
    EXPECT_TRUE(to_qimage(picture("export/11.png").view()).allGray());
    EXPECT_TRUE(same_pixels(picture("export/5.png"), picture("export/1.png")));
    EXPECT_FALSE(same_pixels(picture("export/4.png"), picture("export/1.png")));
    run_shell(
        "warpshop-cli batch . --edits --long-edge 1600 --extension png --device cpu --output-dir typed && diff -r "
        "export typed");
}

TEST_F(Day, ANameIsHiddenInAScreenshot) {
    QApplication::clipboard()->setImage(to_qimage(make_noise({800, 500}, 1).view()));
    start();
    press("ctrl+v");
    wait_for("Pasted");
    add_filter("redact");
    press("r");
    drag_picture({0.3, 0.3}, {0.5, 0.4});
    press("c");
    drag_picture({0.25, 0.2}, {0.75, 0.8});
    press("Return ctrl+c");
    settle();
    take_screenshot("screenshot");
    ASSERT_EQ(filters().size(), 2);
    const QImage copied = QApplication::clipboard()->image();
    EXPECT_NEAR(copied.width(), 400, 3);
    const Image source = make_noise({800, 500}, 1);
    const Step& crop = document.steps().at(document.find_step("crop"));
    EXPECT_EQ(qRed(copied.pixel(300, 250)),
              read_levels(source.view(), 300 + crop.integer("x"), 250 + crop.integer("y")).c[0]);
    for (int x = 50; x < 190; ++x) ASSERT_EQ(copied.pixel(x, 75), qRgb(0, 0, 0)) << x;
    EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Day, AMicroscopesPicturesAreSeenAndMeasuredInTheirOwnUnits) {
    start();
    measure_two_specimens();
}

TEST_F(GpuDay, AMicroscopesPicturesAreSeenAndMeasuredInTheirOwnUnits) {
    WARPSHOP_NEED_GPU();
    start({});
    measure_two_specimens();
}

TEST_F(Day, TwoThousandPicturesCostOnlyThoseThatAreSeen) {
    write_noise("0.png");
    for (int number = 1; number < 2000; ++number) QFile::link("0.png", path(QString("%1.png").arg(number)));
    start();
    window->open(path());
    wait_for("0.png");
    auto* strip = control<QListView>("Filmstrip");
    ASSERT_EQ(strip->model()->rowCount(), 2000);
    int made = 0;
    QObject::connect(strip->model(), &QAbstractItemModel::dataChanged, strip, [&made] { ++made; });
    click(strip->viewport());
    press("End");
    wait_for("1999.png");
    wait_until("the last thumbnail is made",
               [&] { return strip->model()->index(1999, 0).data(Qt::DecorationRole).isValid(); });
    quit();
    EXPECT_LT(made, 100);
    EXPECT_EQ(files().size(), 2000);
}

}  // namespace
}  // namespace warpshop
