#include <QAbstractButton>
#include <QComboBox>
#include <QMenu>
#include <QProgressBar>
#include <QToolButton>

#include "gpu/core/selection.h"
#include "gpu/recipe/stored_recipe.h"
#include "gpu/select/finder.h"
#include "tests/support/hub.h"
#include "tests/support/made_object.h"
#include "tests/ui/window/editor_test.h"
#include "ui/canvas/tool.h"
#include "ui/dialogs/model_dialog.h"
#include "ui/workspace/layout_switch.h"

namespace warpshop {
namespace {

int orange_pixels(const Image& picture) {
    const auto* sample = picture.view().row<uint8_t>(0);
    int count = 0;
    for (size_t pixel = 0; pixel < picture.info().pixels(); ++pixel, sample += 4)
        count += sample[0] > sample[2] ? 1 : 0;
    return count;
}

class Selecting : public EditorTest {
protected:
    void open_made_object() {
        start();
        window->workspace().layout.set(Layout::photo);
        document.open({std::make_shared<const Picture>(Picture{made.picture(), {}, {}}), {}, "made"},
                      starting_stack(Layout::photo));
        settle();
    }
    void click_picture(QPointF part, const QString& key = {}) {
        const QPoint place = canvas().mapToGlobal(spot(part));
        const QStringList click{"mousemove", QString::number(place.x()), QString::number(place.y()), "click", "1"};
        xdotool(key.isEmpty() ? click : QStringList{"keydown", key} + click + QStringList{"keyup", key});
    }
    const Selection& object(size_t shape = 0) const {
        return *document.selected_step()->mask.at(shape).selection.content;
    }
    void wait_for_edits(int count) const {
        wait_until("the model's answer", [&] { return document.history()->index() == count; });
    }

    test::MadeObject made{900, 600};
};

TEST_F(Selecting, NothingIsDownloadedUnlessTheUserAgrees) {
    test::Hub hub(path("cache"));
    start_with_picture();
    press("q");
    wait_until("the question", [] { return QApplication::activeModalWidget() != nullptr; });
    take_screenshot("model");
    EXPECT_TRUE(mentions(words_in(), {"156 MB", "127.0.0.1"}));
    press("Escape");
    wait_until("the tool to be put down", [&] { return canvas().tool() == nullptr; });
    EXPECT_TRUE(hub.requests().isEmpty());
}

TEST_F(Selecting, TheDownloadShowsItsProgressAndItsFaultsAndCanBeCancelled) {
    test::Hub hub(path("cache"));
    const ModelFile model = test::Hub::model();
    start_with_picture();
    const auto download = [&](ModelDialog& dialog, const test::Hub::Reply& reply) {
        hub.answer(reply);
        dialog.open();
        control<QAbstractButton>("Download")->click();
    };
    {
        ModelDialog dialog(model, window.get());
        download(dialog, {test::Hub::content().left(1'500'000), model.bytes, "200 OK", true});
        wait_until("progress", [&] { return control<QProgressBar>("Download progress")->value() == 2; });
        dialog.reject();
    }
    EXPECT_FALSE(QFileInfo::exists(model.path()));
    ModelDialog dialog(model, window.get());
    download(dialog, {test::Hub::content().toUpper()});
    wait_until("the fault", [&] { return words_in(&dialog).contains("SHA-256"); });
    download(dialog, {test::Hub::content()});
    wait_until("the end", [&] { return dialog.result() == QDialog::Accepted; });
    EXPECT_TRUE(model.is_present());
}

TEST_F(Selecting, ClicksMakeChangeAndAddObjects) {
    WARPSHOP_NEED_MODEL();
    open_made_object();
    press("q");
    // Both come while the model still looks at the picture.
    click_picture({0.5, 0.5});
    click_picture({0.05, 0.1}, "ctrl");
    wait_until("the object", [&] { return document.selected_shape() == 0 && object().prompts.without.size() == 1; });
    settle();
    take_screenshot("select");
    EXPECT_EQ(document.selected_step()->name, "Object 1");
    EXPECT_EQ(object().prompts.points.size(), 1U);
    const auto corners = object().outline.value().bounds().value();
    EXPECT_NEAR(corners[1].x, 0.5 + 0.37 * 600 / 900, 0.01);

    const int edits = document.history()->index();
    const Selection best = object();
    emit control<QComboBox>("Select: Size")->activated(1);
    wait_for_edits(edits + 1);
    EXPECT_EQ(object().choice, 1);
    EXPECT_TRUE(object().outline != best.outline);
    press("ctrl+z");
    EXPECT_TRUE(object() == best);

    drag_picture({0.05, 0.7}, {0.2, 0.9});
    wait_until("another object", [&] { return document.selected_shape() == 1; });
    EXPECT_NEAR(object(1).prompts.box.value()[1].y, 0.9, 0.01);
    EXPECT_TRUE(object(0) == best);
}

TEST_F(Selecting, AnObjectIsRemovedAndAnotherFillIsTried) {
    WARPSHOP_NEED_MODEL();
    made = {300, 200};
    open_made_object();
    press("q");
    click_picture({0.5, 0.5});
    wait_for_edits(1);
    press("shift+r");
    settle();
    take_screenshot("remove");
    EXPECT_EQ(steps(), QStringList{"remove"});
    const Image first = result();
    EXPECT_EQ(orange_pixels(first), 0);
    press("shift+f");
    EXPECT_EQ(steps(), QStringList{"remove:seed=1"});
    EXPECT_FALSE(same_pixels(result(), first));
}

TEST_F(Selecting, WithoutTheModelWhatIsPaintedIsRemoved) {
    const test::Hub hub(path("cache"));
    made = {300, 200};
    open_made_object();
    const int orange = orange_pixels(result());
    press("shift+r");
    drag_picture({0.62, 0.5}, {0.8, 0.5});
    settle();
    EXPECT_EQ(steps(), QStringList{"remove"});
    EXPECT_TRUE(document.selected_step()->hides());
    EXPECT_EQ(document.selected_step()->mask.at(0).form, Form::brush);
    EXPECT_NE(orange_pixels(result()), orange);
    EXPECT_TRUE(canvas().tool()->shown_stack(document.stack()) == document.stack());
}

TEST_F(Selecting, AToolsOwnKeyNeverRemovesAndThePlusButtonAddsToAMask) {
    const test::Hub hub(path("cache"));
    made = {300, 200};
    open_made_object();
    press("shift+r");
    press("Escape");
    EXPECT_EQ(document.history()->count(), 0);
    press("shift+r");
    drag_picture({0.62, 0.5}, {0.8, 0.5});
    const Mask removed = document.selected_step()->mask;
    press("r");
    drag_picture({0.1, 0.1}, {0.3, 0.3});
    EXPECT_EQ(document.selected_step()->name, "Rectangle 1");
    EXPECT_TRUE(document.steps()[document.find_step("remove")].mask == removed);

    const int count = document.step_count();
    control<QToolButton>("Add to the mask")->menu()->actions().at(static_cast<int>(Form::brush))->trigger();
    drag_picture({0.1, 0.8}, {0.3, 0.8});
    EXPECT_EQ(document.step_count(), count);
    EXPECT_EQ(document.selected_step()->mask.at(1).form, Form::brush);
    press("ctrl+shift+i");
    take_screenshot("local");
    EXPECT_EQ(std::ranges::count(document.selected_step()->mask, Combine::subtract, &Shape::combine), 2);
}

TEST_F(Selecting, ARecipeWithOnlyPromptsGetsItsOutline) {
    WARPSHOP_NEED_MODEL();
    open_made_object();
    const char* const recipe =
        R"({"warpshop": 3, "steps": [{"filter": "invert", "mask": [{"shape": "object", "points": [[0.5, 0.5]]}]}]})";
    document.edit(read_recipe_text(recipe, {}, Unknown::refuse).stack, 0, "Recipe");
    wait_for_edits(2);
    EXPECT_FALSE(sam::lacks_outlines(document.steps()));
}

}  // namespace
}  // namespace warpshop
