#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QToolBar>
#include <QUndoGroup>

#include "app/document/job_queue.h"
#include "app/document/settings.h"
#include "app/files/qt_image.h"
#include "app/files/result_checks.h"
#include "app/recipe/command.h"
#include "app/render/render_worker.h"
#include "ui/menus/menus.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/workspace/gate.h"
#include "ui/workspace/opener.h"
#include "ui/workspace/result.h"
#include "ui/workspace/saver.h"

namespace warpshop {
namespace {

void copy_result(const Workspace& workspace) {
    const auto work = [workspace, source = workspace.document.source().picture, stack = workspace.document.stack(),
                       result = request_result(workspace.document, workspace.worker)](const std::stop_token& stop) {
        check_steps(stack, source->image.info());
        return [workspace, image = to_qimage(result(stop).view(), source->metadata)] {
            QGuiApplication::clipboard()->setImage(image);
            workspace.notices.tell(QObject::tr("Copied the result"));
        };
    };
    workspace.jobs.run({QObject::tr("Copying…"), QObject::tr("The result was not copied."), false, work});
}

void copy_command(const Workspace& workspace, const Saver& saver) {
    const QString& source = workspace.document.source().path;
    const RenderStatus& status = workspace.worker.status();
    Stack stack = workspace.document.stack();
    make_runnable(stack.steps, status);
    QGuiApplication::clipboard()->setText(apply_command(source.isEmpty() ? "input.png" : source, saver.proposed_path(),
                                                        stack, status.processor == Processor::cuda ? "cuda" : "cpu",
                                                        workspace.settings.save));
    workspace.notices.tell(
        source.isEmpty() ? QObject::tr("Copied the command. This picture came from no file, so it reads input.png.")
                         : QObject::tr("Copied the command"));
}

void add_undo_and_redo(QMenu* menu, QToolBar* tools, const Workspace& workspace) {
    QUndoGroup* history = workspace.document.histories();
    QAction* undo = workspace.add(menu, {{}, QObject::tr("Undo"), {Qt::CTRL | Qt::Key_Z}, "undo", false},
                                  [history] { history->undo(); });
    QAction* redo = workspace.add(
        menu, {{}, QObject::tr("Redo"), {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y}, "redo", false},
        [history] { history->redo(); });
    const auto follow = [=] {
        undo->setEnabled(history->canUndo());
        redo->setEnabled(history->canRedo());
    };
    // The wording changes with every move of a slider, so it waits until it can be seen.
    const auto name_edits = [=] {
        undo->setText(QObject::tr("&Undo %1").arg(without_mnemonics(history->undoText())).trimmed());
        redo->setText(QObject::tr("&Redo %1").arg(without_mnemonics(history->redoText())).trimmed());
    };
    QObject::connect(history, &QUndoGroup::indexChanged, menu, follow);
    QObject::connect(menu, &QMenu::aboutToShow, menu, name_edits);
    follow();
    name_edits();
    tools->addSeparator();
    tools->addActions({undo, redo});
}

}  // namespace

void fill_edit_menu(QMenu* menu, QToolBar* tools, const Workspace& workspace, Opener& opener, Saver& saver,
                    Filmstrip& strip, const std::function<void()>& edit_settings) {
    add_undo_and_redo(menu, tools, workspace);
    menu->addSeparator();
    workspace.add(
        menu,
        {QObject::tr("&Copy Result"), QObject::tr("Put the full result on the clipboard"), {Qt::CTRL | Qt::Key_C}},
        [workspace, &saver] { saver.gate().pass([workspace] { copy_result(workspace); }); });
    workspace.add(menu,
                  {QObject::tr("Copy as Co&mmand"),
                   QObject::tr("Copy a warpshop-cli line that gives the same result"),
                   {Qt::CTRL | Qt::SHIFT | Qt::Key_C}},
                  [workspace, &saver] { saver.gate().pass([workspace, &saver] { copy_command(workspace, saver); }); });
    workspace.add(menu,
                  {QObject::tr("&Paste Picture"),
                   QObject::tr("Open the picture on the clipboard, or place it on this one"),
                   {Qt::CTRL | Qt::Key_V},
                   nullptr,
                   false},
                  [&opener] { opener.open(QGuiApplication::clipboard()->mimeData()); });
    menu->addSeparator();
    add_step_copying(menu, workspace, strip);
    menu->addSeparator();
    workspace.add(menu,
                  {QObject::tr("&Settings…"),
                   QObject::tr("Monitor profile, GPU memory and the largest picture"),
                   {Qt::CTRL | Qt::Key_Comma},
                   nullptr,
                   false},
                  edit_settings);
}

}  // namespace warpshop
