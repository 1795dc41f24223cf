#include "ui/menus/tool_actions.h"

#include <QMenu>
#include <QToolBar>

#include "ui/canvas/canvas.h"
#include "ui/canvas/tool.h"
#include "ui/widgets/elided_label.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {

QAction* add_tool(QMenu* menu, QToolBar* options, const Workspace& workspace, const Command& command, Tool* tool) {
    Canvas& canvas = workspace.canvas;
    QAction* action = workspace.add(menu, command, [&canvas, tool] {
        canvas.set_tool(canvas.tool() == tool && !tool->begins_again() ? nullptr : tool);
        canvas.setFocus();
    });
    action->setCheckable(true);
    action->setData(QVariant::fromValue(tool));
    QObject::connect(tool, &Tool::refused, &workspace.notices, &NoticeBar::tell);
    const auto follow = [&canvas, action, tool] { action->setChecked(canvas.tool() == tool); };
    QObject::connect(&canvas, &Canvas::tool_changed, action, follow);
    QObject::connect(action, &QAction::triggered, action, follow);
    if (QWidget* controls = tool->make_options()) {
        QAction* shown = options->addWidget(controls);
        shown->setVisible(false);
        QObject::connect(action, &QAction::toggled, shown, &QAction::setVisible);
    }
    return action;
}

void add_tool_hint(QToolBar* options, const Workspace& workspace) {
    auto* hint = new ElidedLabel;
    hint->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    hint->setContentsMargins(8, 0, 8, 0);
    options->addWidget(hint);
    QObject::connect(&workspace.canvas, &Canvas::tool_changed, hint, [&canvas = workspace.canvas, hint] {
        hint->setText(canvas.tool() == nullptr ? QString() : canvas.tool()->hint());
    });
}

}  // namespace warpshop
