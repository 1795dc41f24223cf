#include <QMenu>
#include <QToolBar>

#include "app/document/photo_steps.h"
#include "gpu/core/error.h"
#include "ui/canvas/canvas.h"
#include "ui/menus/menus.h"
#include "ui/menus/remove_commands.h"
#include "ui/menus/tool_actions.h"
#include "ui/tools/brush_tool.h"
#include "ui/tools/hide_tool.h"
#include "ui/tools/pick_tool.h"
#include "ui/tools/select_tool.h"
#include "ui/tools/shape_tool.h"
#include "ui/workspace/layout_switch.h"

namespace warpshop {
namespace {

bool is_removing(const Document& document) {
    return document.selected_step() != nullptr && document.selected_step()->filter->fills_mask;
}

void invert_mask(Document& document) {
    const Step* step = document.selected_step();
    if (step == nullptr || step->mask.empty()) throw UsageError("Select a step that has a mask first.");
    document.set_mask(document.selected(), inverted(step->mask), QObject::tr("invert the mask"));
}

/// It comes on with a mask tool, and goes off when that is put down or a slider of the step is moved.
QAction* add_tint_switch(QMenu* menu, const Workspace& workspace) {
    Document& document = workspace.document;
    Canvas& canvas = workspace.canvas;
    QAction* action = workspace.add(
        menu, {QObject::tr("Show &Mask"), QObject::tr("Show the selected step's mask in red"), {Qt::Key_M}, "mask"},
        [] {});
    action->setCheckable(true);
    const auto follow = [action, &document, &canvas] {
        const bool shows = action->isChecked() && document.selected() >= 0;
        canvas.set_tinted_step(shows ? std::optional<size_t>(document.selected()) : std::nullopt);
    };
    QObject::connect(action, &QAction::toggled, &canvas, follow);
    QObject::connect(&document, &Document::selection_changed, action, [action, &document, follow] {
        const std::string& touched = document.selected_parameter();
        if ((!touched.empty() && touched != mask_parameter) || is_removing(document)) action->setChecked(false);
        follow();
    });
    QObject::connect(&canvas, &Canvas::tool_changed, action, [action, &canvas, &document] {
        // What is hidden must be seen as it will be saved.
        action->setChecked(qobject_cast<MaskTool*>(canvas.tool()) != nullptr &&
                           qobject_cast<HideTool*>(canvas.tool()) == nullptr && !is_removing(document));
    });
    return action;
}

}  // namespace

void fill_mask_menu(QMenu* menu, QToolBar* tools, QToolBar* canvas_tools, const Workspace& workspace) {
    Document& document = workspace.document;
    const auto add = [&](const Command& command, MaskTool* tool) {
        workspace.layout.follow(tool, [tool](bool is_photo) { tool->set_starting_groups(is_photo); });
        QAction* action = add_tool(menu, tools, workspace, command, tool);
        QObject::connect(action, &QAction::triggered, tool, &MaskTool::start_anew);
        canvas_tools->addAction(action);
    };
    auto* select = new SelectTool(workspace, menu);
    auto* brush = new BrushTool(document, menu);
    canvas_tools->addSeparator();
    add({QObject::tr("&Select"),
         QObject::tr("Select: click an object, or drag a box around it"),
         {Qt::Key_Q},
         "select"},
        select);
    add({QObject::tr("&Gradient"),
         QObject::tr("Gradient: fade an adjustment out along a line"),
         {Qt::Key_G},
         "gradient"},
        new ShapeTool(document, Form::gradient, menu));
    add({QObject::tr("&Rectangle"), QObject::tr("Rectangle: keep an adjustment inside one"), {Qt::Key_R}, "rectangle"},
        new ShapeTool(document, Form::rectangle, menu));
    add({QObject::tr("&Ellipse"), QObject::tr("Ellipse: keep an adjustment inside one"), {Qt::Key_E}, "ellipse"},
        new ShapeTool(document, Form::ellipse, menu));
    add({QObject::tr("&Brush"), QObject::tr("Brush: paint an adjustment on"), {Qt::Key_B}, "brush"}, brush);
    add({QObject::tr("Pick &Tones"),
         QObject::tr("Tones: keep an adjustment to a range of brightness"),
         {Qt::Key_L},
         "tones"},
        new PickTool(workspace, Form::tones, menu));
    add({QObject::tr("Pick a &Colour"),
         QObject::tr("Colour: keep an adjustment to one colour"),
         {Qt::Key_K},
         "pick-color"},
        new PickTool(workspace, Form::color, menu));
    menu->addSeparator();
    add_remove_commands(menu, canvas_tools, workspace, select, brush);
    menu->addSeparator();
    canvas_tools->addSeparator();
    workspace.add(menu,
                  {QObject::tr("&Invert Mask"),
                   QObject::tr("Act on all that the selected step's mask leaves out"),
                   {Qt::CTRL | Qt::SHIFT | Qt::Key_I}},
                  [&document] { invert_mask(document); });
    QAction* tint = add_tint_switch(menu, workspace);
    canvas_tools->addAction(tint);
    for (const MaskTool* tool : menu->findChildren<MaskTool*>())
        QObject::connect(tool, &MaskTool::began_adjustment, tint, [tint] { tint->setChecked(true); });
}

}  // namespace warpshop
