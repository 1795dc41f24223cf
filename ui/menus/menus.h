#pragma once

#include "ui/workspace/workspace.h"

class QMenu;
class QToolBar;

namespace warpshop {

class CullPage;
class Filmstrip;
class Opener;
class Saver;
struct Preset;
struct ShotJobs;

// Each fills one menu, and puts its most used actions on the tool bar.

void fill_file_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace, Opener& opener, Saver& saver,
                    Filmstrip& strip, QAction* export_timings);
void fill_edit_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace, Opener& opener, Saver& saver,
                    Filmstrip& strip, const std::function<void()>& edit_settings);
void add_step_copying(QMenu* menu, const Workspace& workspace, Filmstrip& strip);
void add_strip_steps(QMenu* menu, const Workspace& workspace, Filmstrip& strip);
/// A command for the selected pictures, which works also while none is open.
QAction* add_for_shots(QMenu* menu, const Workspace& workspace, Filmstrip& strip, Command command,
                       const std::function<void()>& run);
void fill_shoot_menu(QMenu* menu, const ShotJobs& jobs, CullPage& page, QToolBar* tools);
void fill_version_menu(QMenu* menu, const Workspace& workspace, Saver& saver);
void add_mark_tools(QMenu* menu, QToolBar* tools, QToolBar* canvas_tools, const Workspace& workspace, Opener& opener);
/// `canvas_tools` is the bar beside the picture.
void fill_image_menu(QMenu* menu, QToolBar* tools, QToolBar* canvas_tools, const Workspace& workspace);
void fill_mask_menu(QMenu* menu, QToolBar* tools, QToolBar* canvas_tools, const Workspace& workspace);
/// `tools` is the bar above the stack.
void fill_filter_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace);
void fill_preset_menu(QMenu* menu, const Workspace& workspace);
/// Throws UsageError.
void append_preset(const Workspace& workspace, Preset preset);
void fill_view_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace);
/// The single keys for Sobel and box, and the animation. They act only while the lab is shown.
void add_lab_keys(QMenu* menu, const Workspace& workspace, const QAction& lab_is_shown);
void fill_help_menu(QMenu* menu, const Workspace& workspace);

}  // namespace warpshop
