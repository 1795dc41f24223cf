#include <QMenu>
#include <QToolBar>
#include <QToolButton>

#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/document/photo_steps.h"
#include "app/document/settings.h"
#include "app/files/picture.h"
#include "app/render/survey.h"
#include "ui/menus/menus.h"
#include "ui/photo/edit_pages.h"
#include "ui/stack/filter_picker.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"
#include "ui/workspace/layout_switch.h"

namespace warpshop {
namespace {

/// A threshold starts at the level that suits its input, which takes a moment to find.
void add_picked_step(const Workspace& workspace, const Step& step) {
    Document& document = workspace.document;
    const bool is_first_of_its_filter = panel_step(document.steps(), step.filter->id) < 0;
    const int place = sound_place(document.steps(), step.filter->id);
    if (workspace.layout.is_photo() && step.filter->hiding != Hiding::covers && step.filter->warp == nullptr &&
        is_first_of_its_filter && place < document.step_count()) {
        std::vector<Step> steps = document.steps();
        steps.insert(steps.begin() + place, step);
        return workspace.attempt([&] { document.edit(steps, place, QObject::tr("Add %1").arg(step.label().c_str())); });
    }
    if (step.filter->id != "threshold" || !document.input_info(document.step_count()))
        return workspace.attempt([&] { document.add_step(step); });
    const auto work = [workspace, step, source = document.source(),
                       stack = document.stack()](const std::stop_token& stop) {
        Step started = step;
        started.set("level", starting_threshold(sample_result(source.picture->image, stack, stop).view()));
        return [workspace, source, started] {
            if (workspace.document.shows(source)) workspace.attempt([&] { workspace.document.add_step(started); });
        };
    };
    workspace.jobs.run({QObject::tr("Finding a level…"), QObject::tr("The step was not added."), false, work});
}

void pick_filter(const Workspace& workspace, const QToolBar* tools) {
    auto* picker = new FilterPicker(&workspace.window);
    QObject::connect(picker, &FilterPicker::picked, picker,
                     [workspace](const FilterPointer& filter) { add_picked_step(workspace, Step(filter)); });
    QObject::connect(picker, &FilterPicker::preset_picked, picker, [workspace](const Preset& preset) {
        workspace.attempt([&] { append_preset(workspace, preset); });
    });
    picker->show_at(tools->isVisible() ? tools->mapToGlobal(QPoint(6, tools->height())) : QCursor::pos());
}

/// `applies` says whether it can act on the selected step.
QAction* add_step_command(QMenu* menu, const Workspace& workspace, Command command,
                          const std::function<bool(int selected)>& applies,
                          const std::function<void(int selected)>& run) {
    Document& document = workspace.document;
    command.needs_picture = false;
    QAction* action = workspace.add(menu, command, [&document, run] { run(document.selected()); });
    action->setProperty(acts_on_a_step, true);
    const auto follow = [action, &document, applies] {
        action->setEnabled(document.selected() >= 0 && applies(document.selected()));
    };
    QObject::connect(&document, &Document::selection_changed, action, follow);
    follow();
    return action;
}

}  // namespace

void fill_filter_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace) {
    Document& document = workspace.document;
    QAction* add = workspace.add(
        menu, {QObject::tr("&Add Filter…"), QObject::tr("Add a filter to the stack"), {Qt::CTRL | Qt::Key_F}, "add"},
        [workspace, tools] { pick_filter(workspace, tools); });
    add->setIconText(QObject::tr("Add"));
    QMenu* presets = menu->addMenu(theme::icon("presets"), QObject::tr("&Presets"));
    presets->menuAction()->setToolTip(QObject::tr("Named sets of steps"));
    fill_preset_menu(presets, workspace);
    for (QAction* action : {add, presets->menuAction()}) {
        tools->addAction(action);
        auto* button = static_cast<QToolButton*>(tools->widgetForAction(action));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setPopupMode(QToolButton::InstantPopup);
    }
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    tools->addWidget(gap);
    menu->addSeparator();

    const auto any = [](int) { return true; };
    const auto has_earlier = [](int step) { return step > 0; };
    const auto has_later = [&document](int step) { return step + 1 < document.step_count(); };
    add_step_command(
        menu, workspace,
        {QObject::tr("Select Pre&vious Step"), QObject::tr("Select the step above"), {Qt::ALT | Qt::Key_Up}},
        has_earlier, [&document](int step) { document.select(step - 1); });
    add_step_command(menu, workspace,
                     {QObject::tr("Select &Next Step"), QObject::tr("Select the step below"), {Qt::ALT | Qt::Key_Down}},
                     has_later, [&document](int step) { document.select(step + 1); });
    add_step_command(
        menu, workspace,
        {QObject::tr("&Switch On or Off"), QObject::tr("Keep the selected step, but leave it out"), {Qt::Key_O}}, any,
        [&document](int step) { document.set_enabled(step, !document.steps()[step].enabled); });
    tools->addActions({
        add_step_command(
            menu, workspace,
            {QObject::tr("Move &Up"), QObject::tr("Run the selected step earlier"), {Qt::CTRL | Qt::Key_Up}, "up"},
            has_earlier, [&document](int step) { document.move_step(step, step - 1); }),
        add_step_command(
            menu, workspace,
            {QObject::tr("Move &Down"), QObject::tr("Run the selected step later"), {Qt::CTRL | Qt::Key_Down}, "down"},
            has_later, [&document](int step) { document.move_step(step, step + 1); }),
        add_step_command(menu, workspace,
                         {QObject::tr("Dup&licate"),
                          QObject::tr("Duplicate the selected step"),
                          {Qt::CTRL | Qt::Key_D},
                          "duplicate"},
                         any, [&document](int step) { document.duplicate_step(step); }),
        add_step_command(
            menu, workspace,
            {QObject::tr("&Remove"), QObject::tr("Remove the selected step"), {Qt::CTRL | Qt::Key_Delete}, "remove"},
            any, [&document](int step) { document.remove_step(step); }),
    });
    menu->addSeparator();
    workspace.add(
        menu, {QObject::tr("Start &Over"), QObject::tr("Go back to the steps of a new picture; this can be undone")},
        [&document, &settings = workspace.settings] {
            document.edit(starting_stack(settings.layout), 0, QObject::tr("Start over"));
        });
}

}  // namespace warpshop
