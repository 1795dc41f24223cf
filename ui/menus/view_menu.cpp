#include <QMenu>
#include <QToolBar>

#include "app/document/document.h"
#include "app/files/measured.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/display_range.h"
#include "ui/menus/menus.h"

namespace warpshop {

namespace {

void add_measuring_aids(QMenu* menu, QToolBar* tools, const Workspace& workspace) {
    QAction* clipping = workspace.add(menu,
                                      {QObject::tr("Show &Clipping"),
                                       QObject::tr("Paint what clips to white red, and to black blue"),
                                       {Qt::Key_X, Qt::SHIFT | Qt::Key_X},
                                       "clipping",
                                       true,
                                       QList<QKeySequence>{Qt::SHIFT | Qt::Key_X}},
                                      [] {});
    QAction* range = workspace.add(menu,
                                   {QObject::tr("&Display Range"),
                                    QObject::tr("Choose the values that show as black and white; no data changes"),
                                    {Qt::Key_V},
                                    "range"},
                                   [] {});
    for (QAction* action : {clipping, range}) {
        action->setCheckable(true);
        tools->addAction(action);
    }
    auto* controls = new DisplayRange(workspace.canvas);
    QAction* shown = tools->addWidget(controls);
    shown->setVisible(false);
    QObject::connect(clipping, &QAction::toggled, &workspace.canvas, &Canvas::set_marking_clipping);
    QObject::connect(range, &QAction::toggled, shown, &QAction::setVisible);
    QObject::connect(range, &QAction::toggled, controls, &DisplayRange::set_in_use);
    // What the user has switched on stays on for the next picture.
    QObject::connect(&workspace.document, &Document::source_changed, range,
                     [range, controls, &document = workspace.document, was_needed = false]() mutable {
                         const Picture* picture = document.source().picture.get();
                         const bool is_needed =
                             picture != nullptr && needs_display_range(picture->image.view(), picture->metadata);
                         if (is_needed || was_needed) range->setChecked(is_needed);
                         if (is_needed && !was_needed) controls->set_in_use(true);
                         was_needed = is_needed;
                     });
}

}  // namespace

void fill_view_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace) {
    Canvas& canvas = workspace.canvas;
    QAction* original = workspace.add(menu,
                                      {QObject::tr("Show &Original\tHold \\"),
                                       QObject::tr("Show the picture as it was opened (or hold \\)"),
                                       {},
                                       "original"},
                                      [] {});
    original->setCheckable(true);
    QObject::connect(original, &QAction::toggled, &canvas, &Canvas::set_showing_original);
    QObject::connect(&workspace.document, &Document::steps_changed, original,
                     [original] { original->setChecked(false); });
    tools->addAction(original);
    add_measuring_aids(menu, tools, workspace);
    tools->addSeparator();
    menu->addSeparator();

    tools->addActions({
        workspace.add(menu, {QObject::tr("Zoom O&ut"), QObject::tr("Zoom out"), {Qt::CTRL | Qt::Key_Minus}, "zoom-out"},
                      [&canvas] { canvas.zoom_out(); }),
        workspace.add(menu,
                      {QObject::tr("Zoom &In"),
                       QObject::tr("Zoom in"),
                       {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal},
                       "zoom-in"},
                      [&canvas] { canvas.zoom_in(); }),
        workspace.add(
            menu,
            {QObject::tr("&Fit"), QObject::tr("Show the whole picture"), {Qt::Key_F, Qt::CTRL | Qt::Key_0}, "fit"},
            [&canvas] { canvas.zoom_to_fit(); }),
        workspace.add(menu,
                      {QObject::tr("&100%"),
                       QObject::tr("Show each pixel on one of the screen's"),
                       {Qt::Key_1, Qt::CTRL | Qt::Key_1},
                       "actual-size",
                       true,
                       QList<QKeySequence>{Qt::Key_Z, Qt::CTRL | Qt::Key_1}},
                      [&canvas] { canvas.set_zoom(1); }),
    });
    menu->addSeparator();
    workspace.add(menu,
                  {QObject::tr("Full &Screen"), QObject::tr("Fill the screen, or stop"), {Qt::Key_F11}, nullptr, false},
                  [&window = workspace.window] { window.setWindowState(window.windowState() ^ Qt::WindowFullScreen); });
}

}  // namespace warpshop
