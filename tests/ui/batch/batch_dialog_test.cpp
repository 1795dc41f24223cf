#include "ui/batch/batch_dialog.h"

#include <QLabel>
#include <QTest>
#include <QTreeWidget>
#include <filesystem>

#include "gpu/filters/registry.h"
#include "tests/app/scratch_test.h"

namespace warpshop {
namespace {

class BatchFromDialog : public ScratchTest {
protected:
    void SetUp() override {
        dialog.show();
        ASSERT_TRUE(QTest::qWaitForWindowExposed(&dialog));
    }

    QWidget* control(const QString& name) {
        for (QWidget* widget : dialog.findChildren<QWidget*>()) {
            if (widget->accessibleName() == name) return widget;
        }
        throw Error("no control is called " + name.toStdString());
    }

    void start(const QString& folder) {
        QTest::keyClicks(control("Output folder"), path(folder));
        QTest::mouseClick(control("Start"), Qt::LeftButton);
    }

    QString final_status() {
        EXPECT_TRUE(QTest::qWaitFor([&] { return !dialog.is_running(); }, 60'000));
        return dialog.findChild<QLabel*>("batchStatus")->text();
    }

    BatchDialog dialog{
        {.treatment = {.stack = {{parse_step("grayscale")}}, .engine = {.device = parse_device("cpu")}}}};
};

TEST_F(BatchFromDialog, ANameThatIsNotUtf8IsReported) {
    for (const char* name : {"in/a.png", "in/b.png", "in/c.png"}) write_noise(name);
    std::filesystem::rename(path("in/a.png").toStdString(), path("in").toStdString() + "/caf\xe9.png");
    std::filesystem::rename(path("in/b.png").toStdString(), path("in").toStdString() + "/caf\xe8.png");
    dialog.add_inputs({path("in")});
    start("out");
    EXPECT_EQ(final_status().toStdString(), "1 saved, 2 failed");
    EXPECT_TRUE(mentions(dialog.findChild<QTreeWidget*>()->topLevelItem(1)->text(1), {"not UTF-8"}));
    std::filesystem::remove_all(path("in").toStdString());
}

TEST_F(BatchFromDialog, ABadFileIsReportedAndTheRestGoOn) {
    write_noise("in/a.PNG");
    write("in/b<b>.jpg", "no picture");
    write_noise("in/c.bmp");
    write("in/notes.txt", "not listed");
    EXPECT_FALSE(control("Start")->isEnabled());
    dialog.add_inputs({path("in"), path("in/c.bmp")});
    QTest::keyClicks(control("Format"), "TI");
    start("out");
    EXPECT_EQ(final_status().toStdString(), "2 saved, 1 failed");
    EXPECT_EQ(files("out"), (QStringList{"a.tif", "c.tif"}));
    EXPECT_TRUE(picture("out/a.tif").info().is_gray());
    EXPECT_TRUE(mentions(dialog.findChild<QTreeWidget*>()->topLevelItem(1)->text(1), {"b<b>.jpg", "not a PNG"}));
}

TEST_F(BatchFromDialog, TheSwitchAsksForTheGpusCodec) {
    write_noise("in/a.jpg");
    dialog.add_inputs({path("in")});
    QTest::keyClick(control("JPEG on the graphics card"), Qt::Key_Space);
    start("out");
    EXPECT_TRUE(mentions(final_status(), {"1 saved"}));
    EXPECT_TRUE(mentions(dialog.findChild<QTreeWidget*>()->topLevelItem(0)->text(1), {"JPEG is coded on the CPU"}));
}

TEST_F(BatchFromDialog, InputsAreNeverReplaced) {
    write_noise("in/a.png");
    const QByteArray before = read("in/a.png");
    dialog.add_inputs({path("in")});
    QTest::mouseClick(control("Start"), Qt::LeftButton);
    EXPECT_TRUE(mentions(final_status(), {"Choose a folder"}));
    QTest::keyClick(control("Replace existing files"), Qt::Key_Space);
    start("in");
    EXPECT_TRUE(mentions(final_status(), {"Nothing was written", "a.png"}));
    EXPECT_EQ(read("in/a.png"), before);
}

TEST_F(BatchFromDialog, EscapeCancelsAndLeavesOnlyWholeFiles) {
    write_noise("in/0.png", {1000, 1000});
    for (int copy = 1; copy < 200; ++copy) QFile::link(path("in/0.png"), path(QStringLiteral("in/%1.png").arg(copy)));
    dialog.add_inputs({path("in")});
    start("out");
    ASSERT_TRUE(QTest::qWaitFor([&] { return QFile::exists(path("out/0.png")); }, 60'000));
    QTest::keyClick(&dialog, Qt::Key_Escape);
    EXPECT_TRUE(mentions(final_status(), {"cancelled"}));
    EXPECT_TRUE(dialog.isVisible());
    for (const QString& name : files("out")) EXPECT_EQ(picture("out/" + name).info().height, 1000);
}

TEST_F(BatchFromDialog, EveryControlHasANameAndATooltip) {
    int controls = 0;
    for (QWidget* widget : dialog.findChildren<QWidget*>()) {
        if ((widget->focusPolicy() & Qt::TabFocus) == 0 || widget->focusProxy() != nullptr || !widget->isVisible())
            continue;
        ++controls;
        EXPECT_FALSE(widget->accessibleName().isEmpty() || widget->toolTip().isEmpty())
            << widget->metaObject()->className();
    }
    EXPECT_GE(controls, 16);
}

}  // namespace
}  // namespace warpshop
