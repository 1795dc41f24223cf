#include <QFileInfo>
#include <QMenu>

#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/recipe/edits.h"
#include "app/recipe/versions.h"
#include "gpu/core/error.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/menus/menus.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/workspace/gate.h"
#include "ui/workspace/saver.h"

namespace warpshop {
namespace {

QString unused_version_name(const QString& picture) {
    for (int number = 1;; ++number) {
        QString name = QObject::tr("Version %1").arg(number);
        if (!QFileInfo::exists(version_named(picture, name).path)) return name;
    }
}

void keep_as_version(const Workspace& workspace, const QString& name) {
    const auto work = [workspace, name, source = workspace.document.source(),
                       stack = workspace.document.stack()](const std::stop_token&) {
        keep_version(source.path, name, source.picture->metadata.origin.fingerprint, stack);
        return [workspace, name] { workspace.notices.tell(QObject::tr("Kept as %1").arg(name)); };
    };
    workspace.jobs.run({QObject::tr("Keeping the version…"), QObject::tr("The version was not kept."), true, work});
}

void ask_to_keep_version(const Workspace& workspace) {
    const QString picture = workspace.document.source().path;
    if (picture.isEmpty())
        return workspace.notices.tell(QObject::tr("Versions are kept beside a picture's file, and this one has none."));
    ask_name(&workspace.window, QObject::tr("Keep This Version"), QObject::tr("Its name:"),
             unused_version_name(picture), [=](const QString& name) {
                 workspace.attempt([&] {
                     ask_before_replacing(&workspace.window, version_named(picture, name).path,
                                          [=] { keep_as_version(workspace, name); });
                 });
             });
}

/// An edit that no version holds is first kept as one.
void switch_to_version(const Workspace& workspace, const Version& version) {
    const auto work = [=, source = workspace.document.source(),
                       stack = workspace.document.stack()](const std::stop_token& stop) {
        const auto read = [&](const Version& kept) {
            return EditFinder::read({source.path, kept.path}, {any_pixels, stop});
        };
        const Edits wanted = read(version);
        if (!wanted.doubt.isEmpty()) throw Error(wanted.doubt.toStdString());
        const auto holds_it = [&](const Version& kept) { return in_effect(read(kept).stack()) == in_effect(stack); };
        const bool is_lost =
            !in_effect(stack).steps.empty() && std::ranges::none_of(versions_of(source.path), holds_it);
        const QString kept_as = is_lost ? unused_version_name(source.path) : QString();
        if (is_lost) keep_version(source.path, kept_as, source.picture->metadata.origin.fingerprint, stack);
        return [=] {
            if (!workspace.document.shows(source)) return;
            workspace.document.edit(wanted.stack(), 0, QObject::tr("Switch to %1").arg(version.name));
            if (is_lost) workspace.notices.tell(QObject::tr("The edit that you left is kept as %1").arg(kept_as));
        };
    };
    workspace.jobs.run({QObject::tr("Reading the version…"), QObject::tr("The version was not opened."), true, work});
}

void ask_to_remove_version(const Workspace& workspace, const Version& version) {
    ask_to_confirm(&workspace.window, QObject::tr("Remove the version %1?").arg(version.name), QObject::tr("&Remove"),
                   [=] {
                       if (QFile file(version.path); !file.remove()) workspace.notices.warn({file.errorString()});
                   });
}

}  // namespace

void fill_version_menu(QMenu* menu, const Workspace& workspace, Saver& saver) {
    menu->setToolTipsVisible(true);
    workspace.add(menu,
                  {QObject::tr("&Keep This Version…"),
                   QObject::tr("Keep the open picture's edit under a name, to come back to or to export"),
                   {Qt::CTRL | Qt::Key_N}},
                  [workspace, &saver] { saver.gate().pass([workspace] { ask_to_keep_version(workspace); }); });
    QMenu* removals = menu->addMenu(QObject::tr("&Remove"));
    menu->addSeparator();
    QObject::connect(menu, &QMenu::aboutToShow, menu, [=, &saver, fixed = menu->actions().size()] {
        qDeleteAll(menu->actions().mid(fixed));
        removals->clear();
        const QString& picture = workspace.document.source().path;
        for (const Version& version : picture.isEmpty() ? QList<Version>() : versions_of(picture)) {
            const QString text = without_mnemonics(version.name);
            menu->addAction(text, menu,
                            [=, &saver] { saver.gate().pass([=] { switch_to_version(workspace, version); }); });
            removals->addAction(text, menu, [=] { ask_to_remove_version(workspace, version); });
        }
        removals->setEnabled(!removals->isEmpty());
    });
}

}  // namespace warpshop
