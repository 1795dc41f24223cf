#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QElapsedTimer>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>

#include "app/files/load.h"
#include "app/kernels/nvidia_tools.h"
#include "app/kernels/user_catalogue.h"
#include "tests/app/kernels/sources.h"
#include "tests/support/gpu.h"
#include "tests/ui/window/editor_test.h"
#include "ui/code/code_edit.h"
#include "ui/lab/bar_plot.h"

namespace warpshop {
namespace {

class Coding : public EditorTest {
protected:
    void TearDown() override {
        EditorTest::TearDown();
        QDir(user_filter_folder()).removeRecursively();
        install_catalogue(built_in_catalogue());
    }

    CodeEdit* code() const { return control<CodeEdit>("Code"); }
    QString message() const { return window->findChild<QLabel*>("code-message")->text(); }
    void expect_message(const QString& words) {
        EXPECT_TRUE(QTest::qWaitFor([&] { return message().contains(words); }, 60'000))
            << words.toStdString() << " is not in: " << message().toStdString();
        settle();
    }

    void paste_code(const QString& text) {
        QGuiApplication::clipboard()->setText(text);
        click(code());
        press("ctrl+a ctrl+v");
    }
    /// By searching for it, and typing over it.
    void retype(const QString& old_text, const QString& new_text) {
        click(code());
        press("ctrl+Home ctrl+f");
        type(old_text);
        press("Escape");
        type(new_text);
    }
    static void save_elsewhere(const QString& name, const QByteArray& text) {
        QFile file(user_filter_folder() + '/' + name);
        ASSERT_TRUE(file.open(QIODevice::WriteOnly));
        file.write(text);
    }
    bool shows(const char* step) const {
        return canvas().is_settled() && canvas().frame()->error.isEmpty() && same_pixels(result(), expected(step));
    }
    Image expected(const char* step) const {
        return Engine({.device = {DeviceChoice::Kind::cpu}})
            .apply(document.source().picture->image, {{parse_step(step)}});
    }
};

TEST_F(Coding, ANewFilterGetsASliderShowsItsErrorsAndKeepsTheLastGoodKernel) {
    start();
    open_photo("sunset_pier_20mp.jpg");
    action("From swirl")->trigger();
    expect_message("It compiles");
    EXPECT_EQ(steps(), QStringList("swirl"));
    enter_number("Swirl: Turns", "0.25");
    settle();
    const Image swirled = result();

    retype("cosf", "grecs\\");
    press("ctrl+s");
    expect_message("last good version");
    take_screenshot("new-filter");
    EXPECT_EQ(code()->marked_lines().size(), 1);
    EXPECT_TRUE(mentions(code()->text(code()->marked_lines().value(0) - 1), {"grecs\\(angle)"}));
    EXPECT_EQ(steps(), QStringList("swirl:turns=0.25"));
    EXPECT_TRUE(same_pixels(result(), swirled));

    retype("grecs\\", "sinf");
    press("ctrl+s");
    expect_message("It compiles");
    EXPECT_TRUE(code()->marked_lines().isEmpty());
    EXPECT_FALSE(same_pixels(result(), swirled));
    document.history()->undo();
    EXPECT_EQ(document.steps().back().filter, find_filter("swirl"));
}

TEST_F(Coding, ASaveInAnotherEditorUpdatesThePictureAndARemovedFileLeavesItsStep) {
    start_with_picture();
    save_elsewhere("mine.cu", test::filter_with("return in.at(x, y);"));
    wait_until("it is installed", [] { return look_up_filter("mine") != nullptr; });
    add_filter("mine");
    enter_number("mine: Amount", "0");
    click(control("mine: Source"));
    expect_message("It compiles");

    save_elsewhere("mine.cu", test::filter_with(test::dimming).replace("\n", "\r\n"));
    wait_until("the new code shows",
               [&] { return code()->text().contains("c.x * p.amount") && shows("gain:scale=0"); });
    ASSERT_TRUE(QFile::remove(user_filter_folder() + "/mine.cu"));
    wait_until("the step waits", [&] { return canvas().frame()->error.contains("not installed"); });
    click(control("Save the code"));
    wait_until("it is back", [&] { return shows("gain:scale=0"); });
    EXPECT_EQ(steps(), QStringList("mine:amount=0"));
}

TEST_F(Coding, ShowsItsPtxAndItsSassOrWhatIsMissing) {
    start_with_picture();
    action("From swirl")->trigger();
    expect_message("It compiles");
    click(control("Machine Code"));
    const QList<QPlainTextEdit*> views = window->findChild<QDialog*>()->findChildren<QPlainTextEdit*>();
    ASSERT_EQ(views.size(), 2);
    for (const QPlainTextEdit* view : views) {
        wait_until("it is compiled", [&] { return view->toPlainText() != "Compiling…"; });
        const QString text = view->toPlainText();
        if (text.contains("need NVRTC")) GTEST_SKIP() << text.toStdString();
        EXPECT_TRUE(view->accessibleName() == "PTX"
                        ? text.contains(".entry warpshop_pixels")
                        : text.contains("EXIT") || text.contains("nvdisasm is not installed"));
    }
}

TEST_F(Coding, UnsavedCodeIsNeverLostUnasked) {
    start_with_picture();
    action("From blank")->trigger();
    expect_message("It compiles");
    retype("0.4f", "0.9f");
    save_elsewhere("mine.cu", test::filter_with(test::dimming));
    expect_message("Another program");
    press("ctrl+s");
    EXPECT_TRUE(mentions(words_in(), {"Replace its version"}));
    press("Escape");
    EXPECT_FALSE(window->close());
    EXPECT_TRUE(mentions(words_in(), {"Save your changes to mine.cu"}));
    press("Escape");
    EXPECT_TRUE(mentions(code()->text(), {"0.9f"}));
}

TEST_F(Coding, ARecipeWithAMissingFilterOpensWithAPlaceholder) {
    start_with_picture();
    window->open(write(
        "r.json",
        R"({"warpshop": 1, "source": "photo.png", "steps": [{"filter": "theirs", "parameters": {"a": 2, "b": "x"}}, {"filter": "invert"}]})"));
    wait_until("it is open", [&] { return document.step_count() == 2 && canvas().frame()->error.contains("theirs"); });
    click(control("theirs (not installed)"));
    wait_until("the rest shows", [&] { return shows("invert"); });
}

class GpuCoding : public Coding {
protected:
    void SetUp() override {
        Coding::SetUp();
        WARPSHOP_NEED_GPU();
        start({});
        open_photo("sunset_pier_20mp.jpg");
    }

    void write_variant(const QString& label) {
        click(control(label + ": Write a variant"));
        wait_until("the starters show", [] { return QApplication::activePopupWidget() != nullptr; });
        xdotool({"key", "Down", "Return"});
    }
    static QString manuals_kernel() {
        return read_kernel_text(":/project/docs/own-kernels.md")
            .section("file=box-mine.cu\n   ", 1)
            .section("   ```", 0, 0)
            .replace("\n   ", "\n");
    }
    QString variant_shown() const { return QString::fromStdString(canvas().frame()->passes.at(0).variant); }
};

TEST_F(GpuCoding, TheManualsExampleFromTheNaiveBoxToWhyItWon) {
    write_variant("Box Blur");
    expect_message("Correct");
    EXPECT_EQ(variant_shown(), "mine");
    retype("in.at", "in.att");
    press("ctrl+s");
    expect_message("att");
    take_screenshot("own-kernels-error");
    retype("in.att", "in.at");
    retype("dx <= p", "dx < p");
    press("ctrl+s");
    expect_message("pixels are wrong");
    click(control("Show Difference"));
    settle();
    EXPECT_GT(canvas().frame()->difference.value_or(Difference()).differing_pixels, 0);
    take_screenshot("own-kernels-difference");
    click(control("Stop comparing"));

    paste_code(manuals_kernel());
    const FilterPointer before = find_filter("box");
    QElapsedTimer clock;
    QObject listener;
    QObject::connect(&canvas(), &Canvas::frame_shown, &listener, [&](const FramePointer& frame) {
        if (frame->request.scene.stack.steps[0].filter == before || !clock.isValid()) return;
        RecordProperty("milliseconds_from_saving_to_the_picture", static_cast<int>(clock.elapsed()));
        clock.invalidate();
    });
    clock.start();
    press("ctrl+s");
    expect_message("Correct");
    EXPECT_TRUE(shows("box"));

    click(control<QPushButton>("Race"));
    wait_until("the race ends", [&] { return control("Why is it faster?")->isEnabled(); });
    click(control("Why is it faster?"));
    const auto explanation = [&] { return control<QPlainTextEdit>("Explanation")->toPlainText(); };
    EXPECT_TRUE(mentions(explanation(), {"mine is", "mine@1", "Occupancy: at most"}));
    if (!profiler_program().isEmpty()) {
        click(control("Profile"));
        wait_until("it is profiled", [&] { return !explanation().contains("Profiling…"); });
        EXPECT_TRUE(explanation().contains("1.00 times as many as with no bank conflict") ||
                    explanation().contains("No counters"));
    }
    RecordProperty("explanation", explanation().toStdString());
    take_screenshot("own-kernels-race");
}

TEST_F(GpuCoding, ARaceIsNamedByItsLinesAndTheVerdictStays) {
    window->resize(1500, 940);
    write_variant("Box Blur");
    expect_message("Checking");
    paste_code(manuals_kernel().remove("    __syncthreads();\n"));
    press("ctrl+s");
    expect_message("Wrong");
    EXPECT_EQ(code()->marked_lines(), (QList{10, 17}));
    take_screenshot("own-kernels-race-condition");
    paste_code(manuals_kernel().replace("side * side", "841"));
    press("ctrl+s");
    expect_message("Wrong: as box:radius=0");
    click(control("Find Faulty Line"));
    wait_until("the tool has ended", [&] { return control("Find Faulty Line")->isEnabled(); });
    EXPECT_TRUE(message().startsWith("Wrong: as box:radius=0"));
}

TEST_F(GpuCoding, TuningGivesTheCardItsConstants) {
    window->resize(1500, 940);
    write_variant("Box Blur");
    expect_message("Checking");
    paste_code(manuals_kernel());
    press("ctrl+s");
    expect_message("Correct");
    action("Tune Constants")->trigger();
    wait_until("it is tuned", [&] { return action("Tune Constants")->isEnabled(); });
    click(control("Use the best"));
    EXPECT_EQ(control<QComboBox>("Box Blur: HIGH")->currentText().toInt(), document.steps()[0].tuning.at("HIGH"));
    take_screenshot("own-kernels-tuning");
}

/// These end a child's CUDA on purpose, and so come last.
using GpuCrashedKernelInTheCodePanel = GpuCoding;

TEST_F(GpuCrashedKernelInTheCodePanel, EachHasItsMessageAndTheGpuGoesOn) {
    add_filter("invert");
    write_variant("Invert");
    expect_message("Wrong");
    for (const auto& [middle, words] :
         std::vector<std::pair<QByteArray, QString>>{{test::write_past_the_end, "outside the output"},
                                                     {test::slow_kernel, "time limit"},
                                                     {test::illegal_address, "illegal address"}}) {
        paste_code(test::invert_variant(middle));
        press("ctrl+s");
        expect_message(words);
        EXPECT_EQ(worker->status().path, DisplayPath::interop);
        EXPECT_EQ(variant_shown(), "tuned");
        EXPECT_TRUE(shows("invert"));
    }
    if (!sanitizer_program().isEmpty()) {
        click(control("Find Faulty Line"));
        expect_message("line 7: Invalid __global__ write");
        take_screenshot("own-kernels-fault");
    }
    paste_code(test::invert_variant(test::off_by_one));
    press("ctrl+s");
    expect_message("none of them was ever written");
    EXPECT_EQ(variant_shown(), "mine");
}

}  // namespace
}  // namespace warpshop
