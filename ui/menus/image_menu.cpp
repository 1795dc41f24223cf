#include <QComboBox>
#include <QMenu>
#include <QToolBar>

#include "app/document/document.h"
#include "app/document/geometry.h"
#include "ui/canvas/canvas.h"
#include "ui/menus/menus.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/elided_label.h"

namespace warpshop {
namespace {

/// Stands for the ratio of the picture shown.
constexpr double picture_ratio = -1;

QComboBox* make_ratio_chooser(const Workspace& workspace) {
    auto* chooser = new QComboBox;
    describe(chooser, QObject::tr("Crop ratio"), QObject::tr("Width to height of the crop"));
    chooser->setMaxVisibleItems(16);
    chooser->addItem(QObject::tr("Free"), 0.0);
    chooser->addItem(QObject::tr("As the picture"), picture_ratio);
    for (const QSize size : {QSize(1, 1), {3, 2}, {2, 3}, {4, 3}, {3, 4}, {5, 4}, {4, 5}, {16, 9}, {9, 16}}) {
        chooser->addItem(QStringLiteral("%1:%2").arg(size.width()).arg(size.height()),
                         1.0 * size.width() / size.height());
    }
    const auto apply = [workspace, chooser] {
        if (workspace.canvas.tool() != CanvasTool::crop) return;
        double ratio = chooser->currentData().toDouble();
        if (ratio == picture_ratio) {
            const auto result = workspace.document.input_info(workspace.document.step_count());
            ratio = result ? 1.0 * result->width / result->height : 0;
        }
        workspace.canvas.set_crop_ratio(ratio);
        workspace.canvas.setFocus();
    };
    QObject::connect(chooser, &QComboBox::activated, chooser, apply);
    QObject::connect(&workspace.canvas, &Canvas::tool_changed, chooser, apply);
    return chooser;
}

QAction* add_tool(QMenu* menu, const Workspace& workspace, const Command& command, CanvasTool tool) {
    Canvas& canvas = workspace.canvas;
    QAction* action = workspace.add(menu, command, [&canvas, tool] {
        canvas.set_tool(canvas.tool() == tool ? CanvasTool::pan : tool);
        canvas.setFocus();
    });
    action->setCheckable(true);
    QObject::connect(&canvas, &Canvas::tool_changed, action,
                     [action, tool](CanvasTool now) { action->setChecked(now == tool); });
    return action;
}

/// Shown beside the tools while one is in use.
void add_tool_options(QToolBar* tools, const Workspace& workspace) {
    QAction* ratio = tools->addWidget(make_ratio_chooser(workspace));
    ratio->setVisible(false);
    auto* hint = new ElidedLabel;
    hint->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    hint->setContentsMargins(8, 0, 8, 0);
    tools->addWidget(hint);
    QObject::connect(&workspace.canvas, &Canvas::tool_changed, hint, [ratio, hint](CanvasTool tool) {
        ratio->setVisible(tool == CanvasTool::crop);
        hint->clear();
        if (tool == CanvasTool::crop) hint->setText(QObject::tr("Drag a rectangle. Enter crops; Esc gives up."));
        if (tool == CanvasTool::horizon)
            hint->setText(QObject::tr("Drag along the horizon, or along something upright."));
    });
}

}  // namespace

void fill_image_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace) {
    Document& document = workspace.document;
    tools->addSeparator();
    tools->addAction(
        add_tool(menu, workspace,
                 {QObject::tr("&Crop"), QObject::tr("Crop: drag a rectangle on the picture"), {Qt::Key_C}, "crop"},
                 CanvasTool::crop));
    tools->addAction(add_tool(
        menu, workspace,
        {QObject::tr("&Straighten"), QObject::tr("Straighten: draw along the horizon"), {Qt::Key_H}, "straighten"},
        CanvasTool::horizon));
    QObject::connect(&workspace.canvas, &Canvas::crop_chosen, menu, [workspace](const QRect& rectangle) {
        workspace.attempt([&] { crop_to(workspace.document, rectangle); });
    });
    QObject::connect(&workspace.canvas, &Canvas::horizon_drawn, menu, [workspace](double degrees) {
        workspace.attempt([&] { straighten(workspace.document, degrees); });
    });
    menu->addSeparator();

    tools->addAction(workspace.add(menu,
                                   {QObject::tr("Turn &Left"),
                                    QObject::tr("Turn a quarter to the left"),
                                    {Qt::CTRL | Qt::Key_BracketLeft},
                                    "turn-left"},
                                   [&document] { turn_quarters(document, 1); }));
    tools->addAction(workspace.add(menu,
                                   {QObject::tr("Turn &Right"),
                                    QObject::tr("Turn a quarter to the right"),
                                    {Qt::CTRL | Qt::Key_BracketRight},
                                    "turn-right"},
                                   [&document] { turn_quarters(document, -1); }));
    workspace.add(menu, {QObject::tr("Flip &Horizontally"), QObject::tr("Swap left and right"), {}, "flip-horizontal"},
                  [&document] { flip_picture(document, "horizontal"); });
    workspace.add(menu, {QObject::tr("Flip &Vertically"), QObject::tr("Swap top and bottom"), {}, "flip-vertical"},
                  [&document] { flip_picture(document, "vertical"); });
    add_tool_options(tools, workspace);
}

}  // namespace warpshop
