#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QUndoStack>

#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/document/settings.h"
#include "app/recipe/edits.h"
#include "gpu/core/error.h"
#include "ui/filmstrip/filmstrip.h"
#include "ui/filmstrip/parts_dialog.h"
#include "ui/filmstrip/paste_command.h"
#include "ui/filmstrip/shot_filter.h"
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

void copy_steps(const Workspace& workspace, const Filmstrip& strip) {
    const auto copy = [workspace](const Stack& stack) {
        QGuiApplication::clipboard()->setText(QString::fromUtf8(format_recipe({.stack = stack})));
        workspace.notices.tell(QObject::tr("Copied the steps"));
    };
    if (workspace.document.is_open()) return copy(workspace.document.stack());
    const auto read = [copy, path = path_at(strip.currentIndex())](const std::stop_token& stop) {
        const Edits edits = EditFinder().find(path, {}, {any_pixels, stop});
        if (edits.is_damaged) throw Error(edits.doubt.toStdString());
        return [copy, edits] { copy(edits.stack()); };
    };
    if (strip.currentIndex().isValid())
        workspace.jobs.run({QObject::tr("Reading the steps…"), QObject::tr("The steps were not copied."), false, read});
}

void paste_steps(const Workspace& workspace, Filmstrip& strip, const Stack& look, const LookParts& parts) {
    Document& document = workspace.document;
    QStringList others = strip.selected_paths();
    const bool includes_open = others.isEmpty() || others.removeOne(document.source().path);
    if (!others.isEmpty() && !workspace.settings.sidecars) {
        throw UsageError(
            QObject::tr("Other pictures can hold steps only while the settings keep edits beside them.").toStdString());
    }
    if (!document.is_open()) return document.history()->push(new PasteCommand(workspace, strip, others, look, parts));
    // Pasting a picture's look onto itself would only reorder its steps.
    const Stack own =
        includes_open && look != document.stack() ? with_look_of(document.stack(), look, parts) : document.stack();
    const QString description = QObject::tr("Paste steps");
    if (others.isEmpty()) return document.edit(own, 0, description);
    document.history()->beginMacro(description);
    document.edit(own, 0, description);
    document.history()->push(new PasteCommand(workspace, strip, others, look, parts));
    document.history()->endMacro();
}

}  // namespace

void add_step_copying(QMenu* menu, const Workspace& workspace, Filmstrip& strip) {
    add_for_shots(menu, workspace, strip,
                  {QObject::tr("Copy S&teps"),
                   QObject::tr("Put this picture's steps on the clipboard, as a recipe"),
                   {Qt::CTRL | Qt::ALT | Qt::Key_C}},
                  [workspace, &strip] { copy_steps(workspace, strip); });
    add_for_shots(menu, workspace, strip,
                  {QObject::tr("Paste St&eps"),
                   QObject::tr("Give the selected pictures that look. Each keeps its own crop, masks and hidden parts"),
                   {Qt::CTRL | Qt::ALT | Qt::Key_V}},
                  [workspace, &strip] { paste_steps(workspace, strip, copied_stack(), usual_look_parts()); });
    add_for_shots(menu, workspace, strip,
                  {QObject::tr("Paste Parts of the &Look…"),
                   QObject::tr("Choose what of the copied steps the selected pictures get"),
                   {Qt::CTRL | Qt::SHIFT | Qt::Key_V}},
                  [workspace, &strip] {
                      ask_look_parts(&workspace.window,
                                     [workspace, &strip, look = copied_stack()](const LookParts& parts) {
                                         workspace.attempt([&] { paste_steps(workspace, strip, look, parts); });
                                     });
                  });
    add_for_shots(menu, workspace, strip,
                  {QObject::tr("Select &All Pictures"),
                   QObject::tr("Select every picture of the filmstrip"),
                   {Qt::CTRL | Qt::Key_A}},
                  [&strip] { strip.selectAll(); });
}

void add_strip_steps(QMenu* menu, const Workspace& workspace, Filmstrip& strip) {
    add_for_shots(menu, workspace, strip,
                  {QObject::tr("Previous Picture"),
                   QObject::tr("Open the picture before this one in the filmstrip"),
                   {Qt::CTRL | Qt::Key_Left}},
                  [&strip] { strip.go(-1); });
    add_for_shots(menu, workspace, strip,
                  {QObject::tr("Next Picture"),
                   QObject::tr("Open the picture after this one in the filmstrip"),
                   {Qt::CTRL | Qt::Key_Right}},
                  [&strip] { strip.go(1); });
}

}  // namespace warpshop
