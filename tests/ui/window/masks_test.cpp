#include <QAbstractButton>
#include <QClipboard>
#include <QRegularExpression>
#include <QTabletEvent>

#include "app/files/picture.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/filters/registry.h"
#include "tests/support/gpu.h"
#include "tests/ui/window/editor_test.h"
#include "ui/lab/timing_panel.h"

namespace warpshop {
namespace {

class Masking : public EditorTest {
protected:
    void start_with(const char* step) {
        start_with_picture();
        document.edit(std::vector{parse_step(step)}, 0, "Step");
        settle();
    }

    const Mask& mask() const { return document.selected_step()->mask; }
    const ImageInfo& source_info() const { return document.source().picture->image.info(); }

    /// Whether any step that keeps the geometry changes what is at these fractions of the source.
    bool is_edited_at(QPointF part) const {
        Stack geometry = document.stack();
        for (Step& step : geometry.steps) step.enabled = step.enabled && !takes_mask(*step.filter);
        const Image plain =
            worker->fetch_result({document.source().picture, &document.source().picture->image}, geometry).get();
        const Point place = to_source(geometry.steps, source_info())
                                .back({part.x() * source_info().width, part.y() * source_info().height});
        const int x = static_cast<int>(place.x);
        const int y = static_cast<int>(place.y);
        if (x < 0 || y < 0 || x >= plain.info().width || y >= plain.info().height)
            throw Error("that place is cropped off");
        return std::to_array(read_levels(plain.view(), x, y).c) != std::to_array(read_levels(result().view(), x, y).c);
    }

    void expect_only_sky_and_pier_edited() const {
        take_screenshot("masks");
        EXPECT_TRUE(is_edited_at({0.5, 0.25}));
        EXPECT_TRUE(is_edited_at({0.4, 0.62}));
        EXPECT_FALSE(is_edited_at({0.4, 0.53}));
        EXPECT_FALSE(is_edited_at({0.4, 0.72}));
        EXPECT_FALSE(is_edited_at({0.7, 0.62}));
    }

    void darken_the_sky_and_paint_the_pier() {
        open_photo("sunset_pier_20mp.jpg");
        press("p");
        add_filter("exposure");
        enter_number("Exposure: Stops", "-1");
        press("g");
        drag_picture({0.5, 0.3}, {0.5, 0.5});
        add_filter("gain");
        enter_number("Gain: Scale", "2");
        press("b");
        drag_picture({0.25, 0.62}, {0.55, 0.62});
        expect_only_sky_and_pier_edited();

        press("c");
        drag_picture({0.1, 0.1}, {0.85, 0.9});
        press("Return h");
        settle();
        drag_picture({0.2, 0.5}, {0.8, 0.54});
        ASSERT_EQ(steps().size(), 4);
        expect_only_sky_and_pier_edited();

        action("Copy as Command")->trigger();
        const QString command = QApplication::clipboard()->text();
        EXPECT_TRUE(command.contains(R"("precision": "full")"));
        run_shell(QString(command).replace(QRegularExpression(" -o .* --recipe"), " -o command.bmp --recipe"));
        EXPECT_TRUE(same_pixels(picture("command.bmp"), result()));
    }
};

using GpuMasking = Masking;

TEST_F(Masking, MasksStayOnTheirSubjectsAndTheCommandGivesTheSameBytes) {
    start();
    darken_the_sky_and_paint_the_pier();
}

TEST_F(GpuMasking, MasksStayOnTheirSubjectsAndTheCommandGivesTheSameBytes) {
    WARPSHOP_NEED_GPU();
    start({});
    darken_the_sky_and_paint_the_pier();
    EXPECT_EQ(worker->status().processor, Processor::cuda);
}

TEST_F(Masking, HandlesMoveResizeTurnAndFeatherAndEachDragIsOneUndo) {
    start_with("invert");
    const int entries = document.history()->count();
    press("r");
    drag_picture({0.2, 0.3}, {0.5, 0.6});
    ASSERT_EQ(mask().size(), 1U);
    drag_picture({0.35, 0.45}, {0.45, 0.45});
    drag_picture({0.6, 0.6}, {0.7, 0.8});
    EXPECT_NEAR(mask()[0].from.x, 0.3, 0.01);
    EXPECT_NEAR(mask()[0].from.y, 0.3, 0.01);
    EXPECT_NEAR(mask()[0].to.x, 0.7, 0.01);
    EXPECT_NEAR(mask()[0].to.y, 0.8, 0.01);

    drag(&canvas(), spot({0.7, 0.55}) + QPoint(25, 0), spot({0.8, 0.55}) + QPoint(25, 0));
    EXPECT_NEAR(mask()[0].feather, 0.1, 0.01);
    drag(&canvas(), spot({0.5, 0.3}) - QPoint(0, 25), spot({0.5, 0.55}) + QPoint(-80, -80));
    EXPECT_NEAR(mask()[0].angle, 45, 2);
    EXPECT_EQ(document.history()->count(), entries + 5);
    press("Delete");
    EXPECT_TRUE(mask().empty());
}

TEST_F(Masking, TheTintShowsTheMaskWithoutChangingTheResult) {
    start_with("gain:scale=0");
    press("r");
    drag_picture({0.2, 0.2}, {0.6, 0.6});
    document.add_step(parse_step("flip:axis=horizontal"));
    document.select(0);
    const auto shown_at = [&](QPointF part) {
        settle();
        return canvas().picture().grabFramebuffer().pixelColor(spot(part));
    };
    EXPECT_EQ(shown_at({0.72, 0.3}), QColor(128, 0, 0));
    const QColor outside = shown_at({0.3, 0.3});
    press("m");
    EXPECT_EQ(shown_at({0.72, 0.3}), QColor(0, 0, 0));
    EXPECT_EQ(shown_at({0.3, 0.3}), outside);
}

TEST_F(Masking, TheBrushErasesFromOtherShapesAndTakesAPensPressure) {
    start_with("invert");
    press("r");
    drag_picture({0.1, 0.1}, {0.9, 0.9});
    press("b");
    xdotool({"keydown", "ctrl"});
    drag_picture({0.3, 0.5}, {0.7, 0.5});
    xdotool({"keyup", "ctrl"});
    EXPECT_FALSE(is_edited_at({0.5, 0.5}));
    EXPECT_TRUE(is_edited_at({0.5, 0.3}));

    const QPointingDevice pen("Pen", 1, QInputDevice::DeviceType::Stylus, QPointingDevice::PointerType::Pen,
                              QInputDevice::Capability::Pressure, 1, 1);
    for (const auto& [type, x, pressure] : {std::tuple(QEvent::TabletPress, 0.4, 0.25),
                                            {QEvent::TabletMove, 0.6, 0.75},
                                            {QEvent::TabletRelease, 0.6, 0}}) {
        const QPointF place = spot({x, 0.5});
        QTabletEvent event(type, &pen, place, canvas().mapToGlobal(place), pressure, 0, 0, 0, 0, 0, {}, Qt::LeftButton,
                           Qt::LeftButton);
        QApplication::sendEvent(&canvas(), &event);
    }
    const std::vector<StrokePoint> points = mask().back().strokes.list().back()->points;
    ASSERT_EQ(points.size(), 2U);
    EXPECT_EQ(points[0].pressure, 0.25F);
    EXPECT_EQ(points[1].pressure, 0.75F);
    EXPECT_TRUE(is_edited_at({0.5, 0.5}));
    press("ctrl+z");
    EXPECT_FALSE(is_edited_at({0.5, 0.5}));
}

TEST_F(Masking, PickingReadsTheStepsInputAndTheCardInvertsTheShape) {
    start();
    run_shell("convert -size 300x400 xc:'#2040c0' xc:'#e0d020' +append halves.png");
    window->open(path("halves.png"));
    wait_until("the picture is open", [&] { return document.is_open(); });
    for (const char* key : {"l", "k"}) {
        document.edit(std::vector{parse_step("invert")}, 0, "Step");
        settle();
        press(key);
        drag_picture({0.1, 0.4}, {0.2, 0.6});
        ASSERT_EQ(mask().size(), 1U);
        EXPECT_TRUE(is_edited_at({0.4, 0.9}));
        EXPECT_FALSE(is_edited_at({0.6, 0.9}));
    }
    control<QAbstractButton>("Invert: Invert")->click();
    EXPECT_FALSE(is_edited_at({0.4, 0.9}));
    EXPECT_TRUE(is_edited_at({0.6, 0.9}));
    enter_number("Invert: Opacity", "0.5");
    EXPECT_EQ(steps(), QStringList{"invert:opacity=0.5"});
}

TEST_F(Masking, AStepThatMovesPixelsSaysThatItTakesNoMask) {
    start_with("flip");
    press("e");
    drag_picture({0.2, 0.2}, {0.6, 0.6});
    EXPECT_TRUE(mask().empty());
    EXPECT_TRUE(words_in(window.get()).contains("takes no mask"));
}

TEST_F(Masking, TheTimingsNameEachPass) {
    start_with_picture();
    document.edit(std::vector{parse_step("gain:scale=2"), parse_step("invert"), parse_step("box:opacity=0.5")}, 0,
                  "Steps");
    settle();
    const QString csv = timing_csv(window->findChild<TimingPanel*>()->rows("a"), LaunchRows::omit);
    EXPECT_TRUE(mentions(csv, {"a,gain+invert,gain.scale=2,fused,", "a,box,radius=", "a,blend,,cpu,"}));
}

}  // namespace
}  // namespace warpshop
