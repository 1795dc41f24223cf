#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QUndoStack>

#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/document/settings.h"
#include "app/recipe/sidecar.h"
#include "gpu/core/error.h"
#include "ui/filmstrip/filmstrip.h"
#include "ui/filmstrip/paste_command.h"
#include "ui/menus/menus.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {
namespace {

Stack copied_stack() {
    const QString text = QGuiApplication::clipboard()->text();
    if (!text.contains("\"warpshop\""))
        throw UsageError(QObject::tr("There are no steps to paste. Copy Steps first.").toStdString());
    return parse_recipe(text.toUtf8(), {}, Unknown::keep_as_placeholder).stack;
}

void paste_steps(const Workspace& workspace, Filmstrip& strip) {
    Document& document = workspace.document;
    const Stack look = copied_stack();
    QStringList others = strip.selected_paths();
    const bool includes_open = others.isEmpty() || others.removeOne(document.source().path);
    if (!others.isEmpty() && !workspace.settings.sidecars) {
        throw UsageError(
            QObject::tr("Other pictures can hold steps only while the settings keep edits beside them.").toStdString());
    }
    // Pasting a picture's look onto itself would only reorder its steps.
    const Stack own =
        includes_open && look != document.stack() ? with_look_of(document.stack(), look) : document.stack();
    const QString description = QObject::tr("Paste steps");
    if (others.isEmpty()) return document.edit(own, 0, description);
    document.history()->beginMacro(description);
    document.edit(own, 0, description);
    document.history()->push(new PasteCommand(workspace, strip, others, look));
    document.history()->endMacro();
}

}  // namespace

void add_step_copying(QMenu* menu, const Workspace& workspace, Filmstrip& strip) {
    workspace.add(menu,
                  {QObject::tr("Copy S&teps"),
                   QObject::tr("Put this picture's steps on the clipboard, as a recipe"),
                   {Qt::CTRL | Qt::ALT | Qt::Key_C}},
                  [workspace] {
                      QGuiApplication::clipboard()->setText(
                          QString::fromUtf8(format_recipe({.stack = workspace.document.stack()})));
                      workspace.notices.tell(QObject::tr("Copied the steps"));
                  });
    workspace.add(menu,
                  {QObject::tr("Paste St&eps"),
                   QObject::tr("Give the selected pictures that look. Each keeps its own crop, masks and hidden parts"),
                   {Qt::CTRL | Qt::ALT | Qt::Key_V}},
                  [workspace, &strip] { paste_steps(workspace, strip); });
    workspace.add(menu,
                  {QObject::tr("Select &All Pictures"),
                   QObject::tr("Select every picture of the filmstrip"),
                   {Qt::CTRL | Qt::Key_A}},
                  [&strip] { strip.selectAll(); });
}

void add_strip_steps(QMenu* menu, const Workspace& workspace, Filmstrip& strip) {
    workspace.add(menu,
                  {QObject::tr("Previous Picture"),
                   QObject::tr("Open the picture before this one in the filmstrip"),
                   {Qt::CTRL | Qt::Key_Left}},
                  [&strip] { strip.go(-1); });
    workspace.add(menu,
                  {QObject::tr("Next Picture"),
                   QObject::tr("Open the picture after this one in the filmstrip"),
                   {Qt::CTRL | Qt::Key_Right}},
                  [&strip] { strip.go(1); });
}

}  // namespace warpshop
