#include <QFileInfo>
#include <QMenu>
#include <QToolBar>

#include "app/document/settings.h"
#include "app/render/render_worker.h"
#include "ui/batch/batch_dialog.h"
#include "ui/filmstrip/filmstrip.h"
#include "ui/menus/menus.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/workspace/gate.h"
#include "ui/workspace/layout_switch.h"
#include "ui/workspace/opener.h"
#include "ui/workspace/result.h"
#include "ui/workspace/saver.h"

namespace warpshop {
namespace {

void list_recent_files(QMenu* menu, Opener& opener) {
    menu->clear();
    const QStringList paths = recent_files();
    for (const QString& path : paths) {
        QAction* action = menu->addAction(without_mnemonics(QFileInfo(path).fileName()), &opener,
                                          [&opener, path] { opener.open(path); });
        action->setToolTip(plain_tip(path));
    }
    menu->addSeparator();
    menu->addAction(QObject::tr("&Clear the List"), &clear_recent_files)->setEnabled(!paths.isEmpty());
}

BatchDialog* open_batch(const Workspace& workspace, BatchRequest request) {
    const Document& document = workspace.document;
    Stack& stack = request.treatment.stack = in_effect(document.stack());
    make_runnable(stack.steps, workspace.worker.status());
    request.treatment.engine = workspace.settings.engine_options();
    if (document.is_open()) request.open = {document.source().path, document.source().picture, stack};
    request.applies_sidecars = workspace.settings.sidecars;
    auto* dialog = new BatchDialog(request, &workspace.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
    return dialog;
}

void open_export(const Workspace& workspace, Saver& saver, const QStringList& paths) {
    // An export takes its names from files.
    if (paths.isEmpty())
        return workspace.document.is_open() ? saver.save_as()
                                            : workspace.notices.tell(QObject::tr("No picture is selected."));
    BatchRequest request = last_export(paths[0]);
    request.inputs = paths;
    request.treatment.edits = OwnEdits::applied;
    BatchDialog* dialog = open_batch(workspace, request);
    dialog->setWindowTitle(QObject::tr("Export"));
    QObject::connect(dialog, &BatchDialog::started, dialog, &note_export);
}

}  // namespace

void fill_file_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace, Opener& opener, Saver& saver,
                    Filmstrip& strip, QAction* export_timings) {
    tools->addAction(workspace.add(
        menu, {QObject::tr("&Open…"), QObject::tr("Open a picture or a recipe"), {Qt::CTRL | Qt::Key_O}, "open", false},
        [&opener] { opener.choose_file(); }));
    workspace.add(menu,
                  {QObject::tr("Open &Folder…"),
                   QObject::tr("Open a folder's pictures in the filmstrip"),
                   {Qt::CTRL | Qt::SHIFT | Qt::Key_O},
                   nullptr,
                   false},
                  [&opener] { opener.choose_folder(); });
    QMenu* recent = menu->addMenu(QObject::tr("Open &Recent"));
    recent->setToolTipsVisible(true);
    QObject::connect(recent, &QMenu::aboutToShow, &opener, [recent, &opener] { list_recent_files(recent, opener); });
    workspace.add(
        menu,
        {QObject::tr("Open Sa&mple"), QObject::tr("Open a picture that Warpshop paints itself"), {}, nullptr, false},
        [&opener] { opener.open_sample(); });
    add_strip_steps(menu, workspace, strip);
    menu->addSeparator();

    tools->addAction(
        workspace.add(menu, {QObject::tr("&Save"), QObject::tr("Save the result"), {Qt::CTRL | Qt::Key_S}, "save"},
                      [&saver] { saver.save(); }));
    workspace.add(menu,
                  {QObject::tr("Save &As…"),
                   QObject::tr("Save the result with another name, format or options"),
                   {Qt::CTRL | Qt::SHIFT | Qt::Key_S}},
                  [&saver] { saver.save_as(); });
    tools->addAction(add_for_shots(
        menu, workspace, strip,
        {QObject::tr("E&xport…"),
         QObject::tr(
             "Write copies of the selected pictures, each with its own edits, in a size and format that is remembered"),
         {Qt::CTRL | Qt::SHIFT | Qt::Key_E},
         "export",
         true,
         QList<QKeySequence>{Qt::CTRL | Qt::Key_E, Qt::CTRL | Qt::SHIFT | Qt::Key_E}},
        [workspace, &saver, &strip] {
            saver.gate().pass_with_others(
                [workspace, &saver, &strip] { open_export(workspace, saver, strip.selected_paths()); });
        }));
    menu->addSeparator();

    workspace.add(
        menu,
        {QObject::tr("Ope&n Recipe…"), QObject::tr("Open a picture with the steps saved for it"), {}, nullptr, false},
        [&opener] { opener.choose_recipe(); });
    workspace.add(menu, {QObject::tr("Appl&y Recipe…"), QObject::tr("Replace this picture's steps with a recipe's")},
                  [&opener] { opener.choose_recipe_to_apply(); });
    workspace.add(menu,
                  {QObject::tr("Save Reci&pe…"),
                   QObject::tr("Save the steps, to edit them another day"),
                   {Qt::CTRL | Qt::ALT | Qt::Key_S}},
                  [&saver] { saver.save_recipe_as(); });
    menu->addSeparator();

    workspace.add(menu,
                  {QObject::tr("&Batch…"),
                   QObject::tr("Run the same steps on many files"),
                   {Qt::CTRL | Qt::Key_B},
                   nullptr,
                   false},
                  [workspace, &saver] {
                      saver.gate().pass_with_others(
                          [workspace] { open_batch(workspace, {.treatment = {.save = workspace.settings.save}}); });
                  });
    menu->addAction(export_timings);
    workspace.layout.show_only_in_lab(export_timings);
    menu->addSeparator();

    workspace.add(menu, {QObject::tr("&Close"), QObject::tr("Close this picture"), {Qt::CTRL | Qt::Key_W}},
                  [workspace, &saver] { saver.confirm_discard([workspace] { workspace.document.close(); }); });
    workspace.add(menu, {QObject::tr("&Quit"), QObject::tr("Leave Warpshop"), {Qt::CTRL | Qt::Key_Q}, nullptr, false},
                  [workspace] { workspace.window.close(); });
}

}  // namespace warpshop
