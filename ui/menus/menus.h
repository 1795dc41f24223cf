#pragma once

#include "ui/window/workspace.h"

class QMenu;
class QToolBar;

namespace warpshop {

class Opener;
class Saver;

// Each fills one menu, and puts its most used actions on the tool bar.

void fill_file_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace, Opener& opener, Saver& saver,
                    QAction* export_timings);
void fill_edit_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace, Opener& opener, Saver& saver,
                    const std::function<void()>& edit_settings);
/// `canvas_tools` is the bar beside the picture.
void fill_image_menu(QMenu* menu, QToolBar* tools, QToolBar* canvas_tools, const Workspace& workspace);
void fill_mask_menu(QMenu* menu, QToolBar* tools, QToolBar* canvas_tools, const Workspace& workspace);
/// `tools` is the bar above the stack.
void fill_filter_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace);
void fill_preset_menu(QMenu* menu, const Workspace& workspace);
void fill_view_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace);
/// The single keys for Sobel and box, and the animation.
void add_lab_keys(QMenu* menu, const Workspace& workspace);
void fill_help_menu(QMenu* menu, const Workspace& workspace);

}  // namespace warpshop
