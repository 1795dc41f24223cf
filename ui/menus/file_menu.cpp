#include <QFileInfo>
#include <QMenu>
#include <QToolBar>

#include "app/document/settings.h"
#include "app/render/render_worker.h"
#include "ui/batch/batch_dialog.h"
#include "ui/menus/menus.h"
#include "ui/widgets/controls.h"
#include "ui/window/opener.h"
#include "ui/window/result.h"
#include "ui/window/saver.h"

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

void open_batch(const Workspace& workspace) {
    const EditorSettings& settings = workspace.settings;
    Treatment treatment{in_effect(workspace.document.stack()), settings.save, settings.engine_options()};
    make_runnable(treatment.stack.steps, workspace.worker.status());
    auto* dialog = new BatchDialog(std::move(treatment), &workspace.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

}  // namespace

void fill_file_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace, Opener& opener, Saver& saver,
                    QAction* export_timings) {
    tools->addAction(workspace.add(
        menu, {QObject::tr("&Open…"), QObject::tr("Open a picture or a recipe"), {Qt::CTRL | Qt::Key_O}, "open", false},
        [&opener] { opener.choose_file(); }));
    QMenu* recent = menu->addMenu(QObject::tr("Open &Recent"));
    recent->setToolTipsVisible(true);
    QObject::connect(recent, &QMenu::aboutToShow, &opener, [recent, &opener] { list_recent_files(recent, opener); });
    workspace.add(
        menu,
        {QObject::tr("Open Sa&mple"), QObject::tr("Open a picture that Warpshop paints itself"), {}, nullptr, false},
        [&opener] { opener.open_sample(); });
    menu->addSeparator();

    tools->addAction(
        workspace.add(menu, {QObject::tr("&Save"), QObject::tr("Save the result"), {Qt::CTRL | Qt::Key_S}, "save"},
                      [&saver] { saver.save(); }));
    workspace.add(menu,
                  {QObject::tr("Save &As…"),
                   QObject::tr("Save the result with another name, format or options"),
                   {Qt::CTRL | Qt::SHIFT | Qt::Key_S}},
                  [&saver] { saver.save_as(); });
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
                  [workspace] { open_batch(workspace); });
    menu->addAction(export_timings);
    menu->addSeparator();

    workspace.add(menu, {QObject::tr("&Close"), QObject::tr("Close this picture"), {Qt::CTRL | Qt::Key_W}},
                  [workspace, &saver] { saver.confirm_discard([workspace] { workspace.document.close(); }); });
    workspace.add(menu, {QObject::tr("&Quit"), QObject::tr("Leave Warpshop"), {Qt::CTRL | Qt::Key_Q}, nullptr, false},
                  [workspace] { workspace.window.close(); });
}

}  // namespace warpshop
