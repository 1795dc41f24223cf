#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/document/settings.h"
#include "app/files/load.h"
#include "app/recipe/sidecar.h"
#include "gpu/core/error.h"
#include "ui/filmstrip/filmstrip.h"
#include "ui/menus/menus.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {
namespace {

struct Pasted {
    QString path;
    Stack before;
    Stack after;
};

/// Throws Error.
Pasted paste_into_sidecar(const QString& path, const Stack& look, const Stack& untouched) {
    const Sidecar sidecar = read_sidecar(path, Unknown::keep_as_placeholder);
    const QString sha256 = file_sha256(path);
    refuse_stale_edits(sidecar, sha256);
    const Stack before = sidecar.version.exists() ? sidecar.recipe.stack : untouched;
    return {path, before, write_sidecar(sidecar, sha256, with_look_of(before, look)).recipe.stack};
}

void paste_into_sidecars(const Workspace& workspace, Filmstrip& strip, const QStringList& paths, const Stack& look) {
    const auto work = [=, &strip, untouched = starting_stack(workspace.settings.layout)](const std::stop_token& stop) {
        std::vector<Pasted> done;
        QStringList problems;
        for (const QString& path : paths) {
            try {
                if (!stop.stop_requested()) done.push_back(paste_into_sidecar(path, look, untouched));
            } catch (const Error& error) {
                problems << error.what();
            }
        }
        return [=, &strip] {
            for (const auto& [path, before, after] : done) {
                workspace.document.note_edit_of(path, before, after, QObject::tr("Paste steps"));
                strip.refresh(path);
            }
            const QString outcome =
                QObject::tr("Pasted the steps to %1 of %2 other pictures.").arg(done.size()).arg(paths.size());
            problems.isEmpty() ? workspace.notices.tell(outcome)
                               : workspace.notices.warn(QStringList(outcome) + problems.mid(0, 3));
        };
    };
    workspace.jobs.run({QObject::tr("Pasting the steps…"), QObject::tr("The steps were not pasted."), true, work});
}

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
    if (includes_open && look != document.stack())
        document.edit(with_look_of(document.stack(), look), 0, QObject::tr("Paste steps"));
    if (!others.isEmpty()) paste_into_sidecars(workspace, strip, others, look);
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
                   QObject::tr("Give the selected pictures that look. Each keeps its own crop, turns and healed spots"),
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
