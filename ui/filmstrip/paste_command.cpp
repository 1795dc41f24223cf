#include "ui/filmstrip/paste_command.h"

#include <QFileInfo>

#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/document/settings.h"
#include "app/recipe/assets.h"
#include "app/recipe/edits.h"
#include "gpu/core/error.h"
#include "ui/filmstrip/filmstrip.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {

PasteCommand::PasteCommand(const Workspace& workspace, Filmstrip& strip, QStringList paths, Stack look, LookParts parts)
    : workspace_(workspace),
      strip_(strip),
      paths_(std::move(paths)),
      look_(std::move(look)),
      parts_(std::move(parts)),
      pasted_(std::make_shared<decltype(pasted_)::element_type>()) {
    setText(QObject::tr("Paste steps"));
}

void PasteCommand::redo() {
    const auto paste = [pasted = pasted_, look = look_, parts = parts_](const QString& path, const Stack& before) {
        return ((*pasted)[path] = {before, with_overlays_in(QFileInfo(path).path(), with_look_of(before, look, parts))})
            .second;
    };
    change_all(paste, QObject::tr("Paste steps"), QObject::tr("Pasted the steps to %1 of %2 other pictures."));
}

void PasteCommand::undo() {
    const auto take_back = [pasted = pasted_](const QString& path, const Stack& now) {
        const auto entry = pasted->find(path);
        if (entry == pasted->end()) return now;
        // As text, since a user's filter gets a new declaration with each change of its file.
        if (format_recipe({.stack = entry->second.second}) != format_recipe({.stack = now}))
            throw Error(QObject::tr("%1 has been edited since.").arg(QFileInfo(path).fileName()).toStdString());
        return entry->second.first;
    };
    change_all(take_back, QObject::tr("Take back the paste"),
               QObject::tr("Took the paste back from %1 of %2 other pictures."));
}

void PasteCommand::change_all(const Change& change, const QString& description, const QString& outcome) const {
    const auto work = [change, description, outcome, workspace = workspace_, &strip = strip_, paths = paths_,
                       untouched = starting_stack(workspace_.settings.layout),
                       limit = workspace_.settings.max_pixels()](const std::stop_token& stop) {
        std::map<QString, std::pair<Stack, Stack>> done;
        QStringList problems;
        EditFinder finder;
        for (const QString& path : paths) {
            try {
                const Edits edits = finder.find(path, {}, {limit, stop});
                if (!edits.doubt.isEmpty())
                    throw Error((edits.doubt + QObject::tr(" Open it to decide.")).toStdString());
                const Stack before = edits.sidecar.version.exists() ? edits.stack() : untouched;
                const Stack after = change(path, before);
                // The finder vouches for the fingerprint only where there are steps to doubt.
                const Fingerprint& known = edits.sidecar.recipe.fingerprint;
                const bool is_known = !known.pixels.isEmpty() && !in_effect(before).steps.empty();
                is_a_starting_stack(after)
                    ? remove_sidecar(edits.sidecar)
                    : write_sidecar(edits.sidecar, is_known ? known : fingerprint_of(path, {limit, stop}), after);
                done[path] = {before, after};
            } catch (const Cancelled&) {
                break;
            } catch (const Error& error) {
                problems << error.what();
            }
        }
        return [=, &strip] {
            for (const auto& [path, stacks] : done) {
                workspace.document.note_edit_of(path, stacks.first, stacks.second, description);
                strip.refresh(path);
            }
            const QString news = outcome.arg(done.size()).arg(paths.size());
            problems.isEmpty() ? workspace.notices.tell(news)
                               : workspace.notices.warn(QStringList(news) + problems.mid(0, 3));
        };
    };
    workspace_.jobs.run({description + "…", QObject::tr("The other pictures were not changed."), true, work});
}

}  // namespace warpshop
