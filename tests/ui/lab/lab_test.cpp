#include <gtest/gtest.h>

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScopeGuard>
#include <QSignalSpy>
#include <QTabWidget>
#include <QTemporaryDir>
#include <QTest>
#include <QUndoStack>
#include <atomic>
#include <thread>

#include "app/document/document.h"
#include "app/files/picture.h"
#include "gpu/filters/registry.h"
#include "tests/gpu/bench/hosted_variant.h"
#include "ui/canvas/canvas.h"
#include "ui/lab/bar_plot.h"
#include "ui/lab/curve_plot.h"
#include "ui/lab/kernel_lab.h"

namespace warpshop {
namespace {

template <class Condition>
bool soon(const Condition& condition) {
    return QTest::qWaitFor(condition, 60'000);
}

template <class Widget>
Widget& named(const QWidget* parent, const QString& accessible_name) {
    for (QWidget* child : parent->findChildren<QWidget*>()) {
        if (child->accessibleName() == accessible_name) return dynamic_cast<Widget&>(*child);
    }
    throw std::runtime_error("no widget is called " + accessible_name.toStdString());
}

std::string labels_of(const BarChart& chart) {
    QStringList labels;
    for (const BarRow& row : chart.rows) labels << row.label;
    return labels.join(',').toStdString();
}

/// The lab's widgets around a canvas, on a scripted GPU whose `naive` and `separable` slow down with the radius.
class Lab : public testing::Test {
protected:
    void SetUp() override {
        auto* layout = new QVBoxLayout(&window);
        canvas = new Canvas(worker);
        lab = new KernelLab(document, worker, *canvas, &window);
        tabs = new QTabWidget;
        for (QWidget* panel : {lab->timing_panel(), lab->race_panel(), lab->sweep_panel()}) {
            tabs->addTab(panel, panel->windowTitle());
        }
        layout->addWidget(lab->compare_bar());
        layout->addWidget(canvas, 1);
        layout->addWidget(tabs);
        window.addActions(lab->compare_actions() << lab->race_action() << lab->sweep_action());
        QObject::connect(lab, &KernelLab::panel_wanted, tabs, &QTabWidget::setCurrentWidget);
        QObject::connect(&document, &Document::steps_changed, canvas, [this] { canvas->set_stack(document.stack()); });
        window.resize(1050, 500);
        window.show();
        ASSERT_TRUE(QTest::qWaitForWindowExposed(&window));
        open_picture();
    }

    void open_picture() {
        const auto picture = std::make_shared<const Picture>(Picture{make_noise({48, 32}, 1), {}, {}});
        document.open({picture, {}, R"(=a,"b".png)"}, {{Step(box), Step(invert)}});
        canvas->set_source({picture, &picture->image});
        ASSERT_TRUE(settles());
    }

    std::unique_ptr<Backend> scripted_gpu() {
        auto gpu = std::make_unique<test::ScriptedBackend>();
        gpu->milliseconds = {{"naive", 0.6}, {"separable", 1.5}, {"rolling", 4}, {"tuned", 1}, {"cpu", 50}};
        gpu->disturb = [this](const Step& step, double time) {
            while (is_held) std::this_thread::yield();
            if (step.tuning.contains("HIGH")) return time + std::abs(step.tuning.at("HIGH") - 8);
            if (step.variant == "naive") return time * step.number("radius") * step.number("radius");
            return step.variant == "separable" ? time * step.number("radius") : time;
        };
        return gpu;
    }

    bool settles() const {
        return soon([this] { return canvas->is_settled(); });
    }
    bool finishes() const {
        return soon([this] { return lab->race_action()->isEnabled(); });
    }
    BarPlot& race_plot() const { return named<BarPlot>(&window, "Times of the variants"); }
    CurvePlot& sweep_plot() const { return named<CurvePlot>(&window, "Time against the parameter"); }
    std::string label(const char* name) const { return window.findChild<QLabel*>(name)->text().toStdString(); }
    static void click(const QWidget* panel, const QString& name) {
        QTest::mouseClick(&named<QWidget>(panel, name), Qt::LeftButton);
    }

    /// Types a name into the file dialog that `open_dialog` shows, and reads the file.
    QByteArray exported(const QString& name, const std::function<void()>& open_dialog) const {
        open_dialog();
        auto* field = QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit");
        field->setText(folder.filePath(name));
        QTest::keyClick(field, Qt::Key_Return);
        QFile file(folder.filePath(name));
        EXPECT_TRUE(file.open(QIODevice::ReadOnly)) << name.toStdString();
        return file.readAll();
    }

    Filter box = test::on_host("box");
    Filter invert = test::on_host("invert");
    /// Keeps the scripted GPU in its run.
    std::atomic<bool> is_held = false;
    QTemporaryDir folder;
    Document document;
    RenderWorker worker{
        {.engine = {.open_device = [this](int, size_t) { return scripted_gpu(); }}, .allow_interop = false}};
    QWidget window;
    Canvas* canvas = nullptr;
    KernelLab* lab = nullptr;
    QTabWidget* tabs = nullptr;
};

TEST_F(Lab, TimingsFollowTheFramesAndExport) {
    document.set_value(0, "variant", "separable");
    ASSERT_TRUE(settles());
    document.set_value(0, "radius", 2.0);
    ASSERT_TRUE(settles());
    const QString name = "Times of this frame";
    const auto& frame = named<BarPlot>(&window, name);
    ASSERT_TRUE(soon([&] { return frame.headline() == "This frame: 4.00 ms"; })) << frame.headline().toStdString();
    EXPECT_EQ(labels_of(frame.chart()), "1 box,2 invert");
    EXPECT_EQ(frame.chart().rows[0].note.toStdString(), "separable: rows 750 µs, columns 2.25 ms");
    EXPECT_TRUE(frame.detail().contains("Scripted GPU"));
    EXPECT_EQ(named<CurvePlot>(&window, "Times of recent frames").chart().curves.at(0).points,
              (QList<QPointF>{{1, 1}, {2, 21}, {3, 3}}));

    // A zoom reruns nothing, so it adds no row.
    canvas->zoom_in();
    ASSERT_TRUE(settles());
    const QByteArray csv = exported("times.csv", [&] { lab->export_action()->trigger(); });
    EXPECT_EQ(csv.count("\r\n"), 1 + 3 * 2 * 3);
    EXPECT_TRUE(csv.contains(R"("'=a,""b"".png",box,radius=2;iterations=1;border=clamp,separable,Scripted GPU,)"
                             "rgba8,48,32,live,1,3.000000,"));
}

TEST_F(Lab, ARaceSortsItsBarsMarksAWrongVariantAndExports) {
    box.variants.back().run = [](const Job&) {};
    document.set_value(0, "radius", 40.0);
    tabs->setCurrentWidget(lab->race_panel());
    click(lab->race_panel(), "Start or cancel");
    ASSERT_TRUE(finishes());
    const BarChart& chart = race_plot().chart();
    QStringList labels = QString::fromStdString(labels_of(chart)).split(',');
    // These are really timed, so they may stand anywhere.
    EXPECT_EQ(labels.removeAll("cpu") + labels.removeAll("reference"), 2);
    EXPECT_EQ(labels.join(',').toStdString(), "device copy,tuned,separable,rolling,naive");
    EXPECT_EQ(chart.line, test::ScriptedBackend::copy_milliseconds);
    EXPECT_TRUE(chart.rows.at(5).note.startsWith("Wrong result"));
    EXPECT_TRUE(chart.rows.at(6).note.startsWith("Skipped: above radius 32"));
    EXPECT_TRUE(race_plot().headline().contains("wrong result"));
    EXPECT_TRUE(race_plot().detail().contains("upload"));

    const auto press_export = [&] { click(lab->race_panel(), "Export"); };
    EXPECT_GE(QImage::fromData(exported("race.PNG", press_export), "PNG").width(), 2400);
    EXPECT_TRUE(exported("race.pdf", press_export).startsWith("%PDF"));
    const QByteArray csv = exported("race.csv", press_export);
    EXPECT_TRUE(csv.contains(",hot,") && csv.contains(",wrong,") && csv.contains(",ok,rows,32,4096,75.0,"));

    open_picture();
    EXPECT_TRUE(race_plot().chart().rows.empty());
}

TEST_F(Lab, AnImportedCsvLiesBesideTheRaceAndWhyExplainsIt) {
    lab->race_action()->trigger();
    ASSERT_TRUE(finishes());
    exported("other.csv", [this] { click(lab->race_panel(), "Export"); });
    exported("other.csv", [this] { click(lab->race_panel(), "Import"); });
    ASSERT_TRUE(
        soon([this] { return labels_of(race_plot().chart()).find("tuned,tuned (imported)") != std::string::npos; }));
    click(lab->race_panel(), "Import");
    EXPECT_EQ(labels_of(race_plot().chart()).find("imported"), std::string::npos);

    click(lab->race_panel(), "Why is it faster?");
    named<QComboBox>(&window, "One variant").setCurrentText("rolling");
    named<QComboBox>(&window, "The other variant").setCurrentText("tuned");
    EXPECT_TRUE(
        named<QPlainTextEdit>(&window, "Explanation").toPlainText().contains("tuned is 4.00 times as fast as rolling"));
}

TEST_F(Lab, TuningAndASweepOfAConstantEndInAChoice) {
    box.variants.push_back(test::hosted_variant("mine"));
    document.select(1);
    document.select(0);
    EXPECT_FALSE(lab->tune_action()->isEnabled());
    named<QComboBox>(&window, "Swept parameter").setCurrentText("HIGH");
    lab->sweep_action()->trigger();
    ASSERT_TRUE(finishes());
    EXPECT_TRUE(sweep_plot().headline().contains("mine is fastest with HIGH=8"))
        << sweep_plot().headline().toStdString();
    click(lab->sweep_panel(), "Use the best");
    EXPECT_EQ(format_step(document.steps()[0]), "box:variant=mine,HIGH=8");

    document.set_value(0, "HIGH", 4.0);
    lab->tune_action()->trigger();
    ASSERT_TRUE(finishes());
    EXPECT_EQ(race_plot().chart().rows.size(), 1 + 6);
    EXPECT_TRUE(race_plot().headline().contains("with no clear lead over HIGH=8,WIDE="));
    click(lab->race_panel(), "Use the best");
    EXPECT_EQ(document.steps()[0].tuning.at("HIGH"), 8);
}

TEST_F(Lab, WhyStartsWithTheSelectedKernelAndOldRowsAreMarked) {
    const auto restore = qScopeGuard([] { install_catalogue(built_in_catalogue()); });
    for (int number = 1; number <= 10; ++number)
        box.variants.push_back(test::hosted_variant("own" + std::to_string(number)));
    document.set_value(0, "variant", "own2");
    lab->race_action()->trigger();
    ASSERT_TRUE(finishes());
    ASSERT_EQ(race_plot().chart().rows.size(), 17);
    EXPECT_TRUE(soon([this] { return race_plot().height() > 17 * 15; }));

    Filter edited = test::on_host("box");
    edited.variants.push_back(test::hosted_variant("own2", {}, "2"));
    install_catalogue({std::make_shared<const Filter>(edited), find_filter("invert")});
    document.follow_catalogue();
    EXPECT_NE(labels_of(race_plot().chart()).find("own2 (old code)"), std::string::npos);
    click(lab->race_panel(), "Why is it faster?");
    EXPECT_EQ(named<QComboBox>(&window, "One variant").currentText().toStdString(), "own2 (old code)");
    EXPECT_EQ(named<QComboBox>(&window, "The other variant").currentText().toStdString(), "naive");
}

TEST_F(Lab, ThePreviewWaitsForARaceAndGoesOnAfterACancel) {
    is_held = true;
    const QSignalSpy frames(&worker, &RenderWorker::frame_ready);
    lab->race_action()->trigger();
    EXPECT_EQ(tabs->currentWidget(), lab->race_panel());
    EXPECT_FALSE(lab->sweep_action()->isEnabled());
    EXPECT_TRUE(soon([&] { return race_plot().detail().startsWith("checking"); }));
    document.set_value(0, "radius", 3.0);
    click(lab->race_panel(), "Start or cancel");
    EXPECT_TRUE(frames.isEmpty());
    is_held = false;
    ASSERT_TRUE(finishes());
    EXPECT_TRUE(race_plot().chart().rows.empty());
    EXPECT_TRUE(settles());
}

TEST_F(Lab, AnEarlierStepThatFailsIsReported) {
    document.edit({parse_step("crop:x=500"), Step(box)}, 1, "Crop");
    lab->race_action()->trigger();
    ASSERT_TRUE(finishes());
    EXPECT_TRUE(race_plot().detail().contains("nothing is left")) << race_plot().detail().toStdString();
}

TEST_F(Lab, TheSweepsMarkerAndTheSliderMoveEachOther) {
    document.select(0);
    lab->sweep_action()->trigger();
    ASSERT_TRUE(finishes());
    CurvePlot& plot = sweep_plot();
    const auto naive = std::find_if(plot.chart().curves.begin(), plot.chart().curves.end(),
                                    [](const Curve& curve) { return curve.name == "naive"; });
    ASSERT_NE(naive, plot.chart().curves.end());
    EXPECT_EQ(naive->points.at(1), QPointF(2, 2.4));
    EXPECT_TRUE(std::isnan(naive->points.back().y()));
    EXPECT_EQ(plot.marker(), 14);
    document.set_value(0, "radius", 20.0);
    EXPECT_EQ(plot.marker(), 20);

    QApplication::processEvents();
    QWidget* surface = plot.childAt(plot.position_of(40));
    const int entries = document.history()->count();
    QTest::mousePress(surface, Qt::LeftButton, {}, plot.position_of(40));
    EXPECT_EQ(document.steps()[0].integer("radius"), 40);
    QTest::mouseMove(surface, plot.position_of(7));
    QTest::mouseRelease(surface, Qt::LeftButton, {}, plot.position_of(7));
    EXPECT_EQ(document.steps()[0].integer("radius"), 7);
    EXPECT_EQ(plot.marker(), 7);
    EXPECT_EQ(document.history()->count(), entries + 1);

    document.select(1);
    EXPECT_FALSE(lab->sweep_action()->isEnabled());
}

TEST_F(Lab, AClickInASweepOfThreadsPicksAVariantThatTakesThem) {
    document.select(0);
    named<QComboBox>(&window, "Swept parameter").setCurrentText("threads");
    lab->sweep_action()->trigger();
    ASSERT_TRUE(finishes());
    QApplication::processEvents();
    const QPoint point = sweep_plot().position_of(500);
    QTest::mouseClick(sweep_plot().childAt(point), Qt::LeftButton, {}, point);
    EXPECT_EQ(format_step(document.steps()[0]), "box:variant=naive,threads=512");
}

TEST_F(Lab, TheCompareBarNamesTheSidesAndTheirDifference) {
    document.select(0);
    EXPECT_FALSE(lab->compare_bar()->isVisible());
    lab->compare_actions()[1]->trigger();
    ASSERT_TRUE(settles());
    EXPECT_TRUE(lab->compare_bar()->isVisible());
    EXPECT_EQ(canvas->scene().view.compare, CompareMode::wipe);
    EXPECT_EQ(label("right-side"), "tuned: 1.00 ms on the GPU");
    EXPECT_TRUE(label("comparison").starts_with("Largest difference")) << label("comparison");

    named<QComboBox>(&window, "Left side").setCurrentText("box: separable");
    document.set_value(0, "radius", 2.0);
    ASSERT_TRUE(settles());
    EXPECT_EQ(label("left-side"), "separable: 3.00 ms on the GPU");
    EXPECT_EQ(label("comparison"), "tuned is 3.00 times as fast as separable in this frame  ·  identical");

    // The other step has no such variant.
    document.select(1);
    ASSERT_TRUE(settles());
    EXPECT_EQ(canvas->scene().comparison, (Comparison{1, {}, {}}));

    lab->compare_actions()[1]->trigger();
    EXPECT_EQ(canvas->scene().view.compare, CompareMode::off);
    EXPECT_FALSE(lab->compare_bar()->isVisible());
}

TEST_F(Lab, ThePanelsFitASmallScreen) {
    for (const QWidget* panel : {lab->timing_panel(), lab->race_panel(), lab->sweep_panel(), lab->compare_bar()}) {
        EXPECT_LE(panel->minimumSizeHint().width(), 800) << panel->windowTitle().toStdString();
        EXPECT_LE(panel->minimumSizeHint().height(), 160) << panel->windowTitle().toStdString();
    }
}

}  // namespace
}  // namespace warpshop
