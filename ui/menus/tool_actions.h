#pragma once

#include "ui/workspace/workspace.h"

class QMenu;
class QToolBar;

namespace warpshop {

class Tool;

/// The action that takes a tool up and puts it down. While it is in use, its options show in `options`.
QAction* add_tool(QMenu* menu, QToolBar* options, const Workspace& workspace, const Command& command, Tool* tool);
/// Fills the rest of the bar with the hint of the tool in use.
void add_tool_hint(QToolBar* options, const Workspace& workspace);

}  // namespace warpshop
