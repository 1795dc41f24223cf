#include <QLabel>
#include <QOpenGLContext>
#include <QScreen>
#include <random>

#include "app/files/load.h"
#include "app/files/save.h"
#include "app/recipe/recipe.h"
#include "app/shoot/previewer.h"
#include "tests/support/gpu.h"
#include "tests/ui/window/editor_test.h"

namespace warpshop {
namespace {

class Measuring : public EditorTest {
protected:
    /// About 300 on the left and 1000 on the right, with one hot pixel.
    template <class T>
    QString write_cells(const QString& name, Depth depth) {
        const Image image({400, 300, gray_format(depth)});
        std::minstd_rand random(1);
        for (size_t index = 0; index < image.info().pixels(); ++index)
            image.view().row<T>(0)[index] = static_cast<T>((index % 400 < 200 ? 280 : 980) + random() % 40);
        image.view().row<T>(9)[9] = 65535;
        save_picture(path(name), image.view());
        return path(name);
    }
    void open(const QString& file) {
        window->open(file);
        wait_until("it is open", [&] { return document.source().path == file; });
        settle();
    }
    int gray_at(double x) const {
        const QImage shown = window->screen()->grabWindow(0).toImage();
        return qGray(
            shown.pixel(canvas().mapToGlobal(QPointF(x * canvas().width(), canvas().height() / 2.0)).toPoint()));
    }

    void expect_to_survive_a_lost_context(const RenderOptions& options) {
        start(options);
        open(write_cells<uint16_t>("cells.tif", Depth::u16));
        // It destroys the old context, with all that the window had made in it.
        canvas().picture().context()->create();
        canvas().picture().update();
        wait_until("OpenGL is given up", [&] { return !canvas().picture().isVisible(); });
        add_filter("invert");
        settle();
        wait_until("the picture shows", [&] { return gray_at(0.45) > 200 && gray_at(0.55) < 50; });
        EXPECT_NE(worker->status().path, DisplayPath::interop);
    }
};

TEST_F(Measuring, TwelveBitsWithAHotPixelShowAtOnceAndAPhotographAsItIs) {
    const QString cells = write_cells<uint16_t>("cells.tif", Depth::u16);
    start();
    open(cells);
    EXPECT_TRUE(action("Display Range")->isChecked());
    EXPECT_NEAR(canvas().frame()->request.scene.view.range.high * 65535, 1019, 1);
    EXPECT_GT(gray_at(0.55), 200);
    EXPECT_LT(gray_at(0.45), 50);
    ThumbnailCache cache;
    const QImage thumbnail = Previewer(cache).make({cells}, {}).image;
    EXPECT_GT(qGray(thumbnail.pixel(thumbnail.width() * 3 / 4, thumbnail.height() / 2)), 200);

    write_noise("photo.png");
    open(path("photo.png"));
    EXPECT_FALSE(action("Display Range")->isChecked());
    EXPECT_TRUE(canvas().frame()->request.scene.view.range.is_whole());
}

TEST_F(Measuring, AThresholdStartsAtOtsusLevelAndEachSideHasItsRange) {
    start();
    open(write_cells<uint16_t>("cells.tif", Depth::u16));
    add_filter("threshold");
    settle();
    EXPECT_EQ(document.selected_step()->number("level"), 650.0 / 65535);
    action("Side by Side")->trigger();
    settle();
    take_screenshot("threshold-beside-original");
    for (const double middle : {0.25, 0.75}) {
        EXPECT_LT(gray_at(middle - 0.05), 50);
        EXPECT_GT(gray_at(middle + 0.05), 200);
    }
}

TEST_F(Measuring, ALevelKeepsItsValueInABatchWithFloats) {
    write_cells<float>("floats.tif", Depth::f32);
    start();
    open(write_cells<uint16_t>("cells.tif", Depth::u16));
    add_filter("threshold");
    enter_number("Threshold: Level", "675");
    save_recipe(path("cut.json"), {.stack = document.stack()});
    run_shell("warpshop-cli batch cells.tif floats.tif --recipe cut.json --output-dir out");
    const Image floats = load_picture(path("out/floats.tif")).image;
    EXPECT_EQ(floats.view().row<float>(100)[100], 0);
    EXPECT_EQ(floats.view().row<float>(100)[300], 1);

    run_shell("! warpshop-cli apply floats.tif -o white.tif -f threshold:level=0.0103 2>errors");
    EXPECT_TRUE(mentions(read("errors"), {"its own values", "280"}));
    run_shell("warpshop-cli batch cells.tif floats.tif -f threshold:method=otsu --output-dir otsu");
    for (const char* name : {"cells.tif", "floats.tif"})
        EXPECT_TRUE(
            same_pixels(load_picture(path("otsu") + '/' + name).image, load_picture(path("out") + '/' + name).image));
}

TEST_F(Measuring, TheReadOutGivesTheFilesScale) {
    write_cells<uint16_t>("cells.tif", Depth::u16);
    run_shell(
        "exiftool -q -XResolution=4 -YResolution=2 -ResolutionUnit=None \"-ImageDescription=$(printf "
        "'ImageJ=1.54\\nunit=micron')\" cells.tif");
    start();
    open(path("cells.tif"));
    drag_picture({0.501, 0.501}, {0.501, 0.501});
    const auto* readout = window->findChild<QLabel*>("Pixel");
    wait_until("the pixel is read", [&] { return readout->text().contains("Y"); });
    const PixelReadout pixel = canvas().frame()->readout.value_or(PixelReadout());
    EXPECT_TRUE(readout->text().contains(QString("(%1, %2 µm)").arg(pixel.x / 4.0).arg(pixel.y / 2.0)))
        << readout->text().toStdString();
}

TEST_F(Measuring, ADifferenceOfOneLevelIsPlainToSee) {
    start();
    open(write_cells<uint16_t>("cells.tif", Depth::u16));
    document.add_step(parse_step("gain:scale=1.001"));
    action("Difference")->trigger();
    settle();
    EXPECT_EQ(canvas().frame()->difference.value_or(Difference()).max_difference, 1);
    EXPECT_GT(gray_at(0.55), 200);
}

using LostOpenGl = Measuring;
using GpuLostOpenGl = Measuring;

TEST_F(LostOpenGl, TheWindowGoesOnWithoutIt) {
    expect_to_survive_a_lost_context({.engine = {.device = {DeviceChoice::Kind::cpu}}});
}

TEST_F(GpuLostOpenGl, TheWindowGoesOnWithAHostCopy) {
    WARPSHOP_NEED_GPU();
    expect_to_survive_a_lost_context({});
    EXPECT_EQ(worker->status().path, DisplayPath::host_copy);
}

}  // namespace
}  // namespace warpshop
