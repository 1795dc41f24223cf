#include <QMenu>
#include <QToolBar>

#include "ui/canvas/canvas.h"
#include "ui/menus/menus.h"
#include "ui/menus/tool_actions.h"
#include "ui/tools/mark_tool.h"
#include "ui/workspace/opener.h"

namespace warpshop {

void add_mark_tools(QMenu* menu, QToolBar* tools, QToolBar* canvas_tools, const Workspace& workspace, Opener& opener) {
    Document& document = workspace.document;
    auto* writer = new MarkTool(document, "text:outline=on", {"text", "font", "color", "outline"},
                                QObject::tr("Click, and type. Drag to move; the corners size it."), menu);
    // The plain keys are the lab's there.
    const auto add = [&](Command command, Qt::Key key, MarkTool* tool) {
        command.keys = {Qt::SHIFT | key};
        command.photo_keys = {key, Qt::SHIFT | key};
        canvas_tools->addAction(add_tool(menu, tools, workspace, command, tool));
        QObject::connect(
            tool, &MarkTool::typing_wanted, writer,
            [&canvas = workspace.canvas, writer] {
                if (canvas.tool() != writer) canvas.set_tool(writer);
                writer->begin_typing();
            },
            Qt::QueuedConnection);
    };
    menu->addSeparator();
    add({QObject::tr("Te&xt"), QObject::tr("Text: click, and type a caption"), {}, "text"}, Qt::Key_T, writer);
    add({QObject::tr("&Arrow or Shape"), QObject::tr("Draw: drag an arrow, a line, a box or an ellipse"), {}, "arrow"},
        Qt::Key_A,
        new MarkTool(document, "draw", {"shape", "color", "thickness"},
                     QObject::tr("Drag to draw. Drag a drawing to move it; Delete removes it."), menu));
    auto* mover = new MarkTool(
        document, "overlay", {"opacity", "blend"},
        QObject::tr("Drag to move; the corners size it, and the top handle turns it. Delete removes it."), menu);
    add({QObject::tr("&Move Overlays"),
         QObject::tr("Move: drag, size or turn an overlay, a text or a drawing"),
         {},
         "overlay"},
        Qt::Key_I, mover);
    workspace.add(menu,
                  {QObject::tr("Place a P&icture…"),
                   QObject::tr("Put another picture on this one, such as a logo"),
                   {Qt::CTRL | Qt::Key_I}},
                  [&opener] { opener.choose_to_place(); });
    QObject::connect(&opener, &Opener::placed, mover, [&canvas = workspace.canvas, mover] {
        canvas.set_tool(mover);
        canvas.setFocus();
    });
}

}  // namespace warpshop
