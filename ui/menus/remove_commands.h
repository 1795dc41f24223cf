#pragma once

#include "ui/workspace/workspace.h"

class QMenu;
class QToolBar;

namespace warpshop {

class MaskTool;

/// Remove and Try Another Fill. Remove takes up one of these tools if nothing is masked yet.
void add_remove_commands(QMenu* menu, QToolBar* canvas_tools, const Workspace& workspace, MaskTool* select,
                         MaskTool* brush);

}  // namespace warpshop
