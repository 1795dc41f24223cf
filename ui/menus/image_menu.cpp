#include <QMenu>
#include <QToolBar>

#include "app/document/document.h"
#include "app/document/geometry.h"
#include "ui/canvas/canvas.h"
#include "ui/menus/menus.h"
#include "ui/menus/tool_actions.h"
#include "ui/tools/crop_step_tool.h"
#include "ui/tools/guide_tool.h"
#include "ui/tools/heal_tool.h"
#include "ui/tools/hide_tool.h"
#include "ui/tools/horizon_tool.h"
#include "ui/tools/white_balance_tool.h"

namespace warpshop {
namespace {

void add_precision_switch(QMenu* menu, const Workspace& workspace) {
    Document& document = workspace.document;
    const auto is_full = [&document] { return document.stack().precision == Precision::full; };
    QAction* action = workspace.add(
        menu,
        {QObject::tr("Full &Precision"),
         QObject::tr(
             "Round once, when saving, instead of after each step. It keeps highlights and fine tones, and is slower"),
         {Qt::Key_P},
         nullptr,
         true,
         QList<QKeySequence>()},
        [&document, is_full] { document.set_precision(is_full() ? Precision::file : Precision::full); });
    action->setCheckable(true);
    QObject::connect(&document, &Document::steps_changed, action, [action, is_full] { action->setChecked(is_full()); });
}

}  // namespace

void fill_image_menu(QMenu* menu, QToolBar* tools, QToolBar* canvas_tools, const Workspace& workspace) {
    Document& document = workspace.document;
    tools->addSeparator();
    auto* crop = new CropStepTool(workspace, menu);
    auto* horizon = new HorizonTool(menu);
    QObject::connect(horizon, &HorizonTool::drawn, menu, [workspace](double degrees) {
        workspace.attempt([&] { straighten(workspace.document, degrees); });
    });
    const Command crop_command{
        QObject::tr("&Crop"), QObject::tr("Crop: drag a rectangle on the picture"), {Qt::Key_C}, "crop"};
    canvas_tools->addAction(add_tool(menu, tools, workspace, crop_command, crop));
    const Command horizon_command{
        QObject::tr("&Straighten"), QObject::tr("Straighten: draw along the horizon"), {Qt::Key_H}, "straighten"};
    canvas_tools->addAction(add_tool(menu, tools, workspace, horizon_command, horizon));
    const Command upright_command{
        QObject::tr("&Upright"), QObject::tr("Upright: draw along edges that lean"), {Qt::Key_U}, "upright"};
    canvas_tools->addAction(add_tool(menu, tools, workspace, upright_command, new GuideTool(workspace, menu)));
    const Command balance_command{
        QObject::tr("&White Balance"), QObject::tr("White balance: pick something gray"), {Qt::Key_W}, "white-balance"};
    canvas_tools->addAction(add_tool(menu, tools, workspace, balance_command, new WhiteBalanceTool(workspace, menu)));
    const Command heal_command{
        QObject::tr("H&eal"), QObject::tr("Heal: click a spot to cover it"), {Qt::Key_J}, "heal"};
    canvas_tools->addAction(add_tool(menu, tools, workspace, heal_command, new HealTool(document, menu)));
    auto* hide = new HideTool(document, menu);
    const Command hide_command{
        QObject::tr("Hi&de"), QObject::tr("Hide: drag over a face or a name"), {Qt::Key_N}, "hide"};
    canvas_tools->addAction(add_tool(menu, tools, workspace, hide_command, hide));
    QObject::connect(hide, &HideTool::wanted, menu, [&canvas = workspace.canvas, hide] {
        if (qobject_cast<MaskTool*>(canvas.tool()) == nullptr) canvas.set_tool(hide);
    });
    workspace.add(menu, {QObject::tr("Put the &Tool Down"), QObject::tr("Go back to panning"), {Qt::Key_Escape}},
                  [&canvas = workspace.canvas] { canvas.set_tool(nullptr); });
    menu->addSeparator();

    canvas_tools->addAction(workspace.add(menu,
                                          {QObject::tr("Turn &Left"),
                                           QObject::tr("Turn a quarter to the left"),
                                           {Qt::CTRL | Qt::Key_BracketLeft},
                                           "turn-left"},
                                          [&document] { turn_quarters(document, 1); }));
    canvas_tools->addAction(workspace.add(menu,
                                          {QObject::tr("Turn &Right"),
                                           QObject::tr("Turn a quarter to the right"),
                                           {Qt::CTRL | Qt::Key_BracketRight},
                                           "turn-right"},
                                          [&document] { turn_quarters(document, -1); }));
    workspace.add(menu, {QObject::tr("Flip &Horizontally"), QObject::tr("Swap left and right"), {}, "flip-horizontal"},
                  [&document] { flip_picture(document, "horizontal"); });
    workspace.add(menu, {QObject::tr("Flip &Vertically"), QObject::tr("Swap top and bottom"), {}, "flip-vertical"},
                  [&document] { flip_picture(document, "vertical"); });
    menu->addSeparator();
    add_precision_switch(menu, workspace);
}

}  // namespace warpshop
