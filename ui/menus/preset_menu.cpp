#include <QMenu>

#include "app/document/document.h"
#include "app/recipe/presets.h"
#include "app/render/render_worker.h"
#include "gpu/core/error.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/menus/menus.h"
#include "ui/stack/filter_picker.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/workspace/result.h"

namespace warpshop {
namespace {

void store_preset(const Workspace& workspace, const QString& name) {
    try {
        save_preset(name, in_effect(workspace.document.stack()));
        workspace.notices.tell(QObject::tr("Saved the preset %1").arg(name));
    } catch (const Error& error) {
        show_error(&workspace.window, QObject::tr("The preset was not saved."), error.what());
    }
}

void ask_preset_name(const Workspace& workspace, const QStringList& taken) {
    ask_name(&workspace.window, QObject::tr("Save Preset"), QObject::tr("A &name for the steps that are switched on:"),
             {}, [workspace, taken](const QString& name) {
                 if (!taken.contains(name, Qt::CaseInsensitive)) return store_preset(workspace, name);
                 ask_to_confirm(&workspace.window, QObject::tr("Replace the preset %1?").arg(name),
                                QObject::tr("&Replace"), [workspace, name] { store_preset(workspace, name); });
             });
}

void ask_to_remove_preset(const Workspace& workspace, const QString& name) {
    ask_to_confirm(&workspace.window, QObject::tr("Delete the preset %1?").arg(name), QObject::tr("&Delete"),
                   [workspace, name] { workspace.attempt([&] { remove_preset(name); }); });
}

void list_preset_actions(QMenu* menu, QMenu* removals, const Workspace& workspace) {
    menu->clear();
    removals->clear();
    const PresetList list = list_presets();
    if (!list.problems.isEmpty()) workspace.notices.warn(list.problems);
    QStringList own;
    for (const Preset& preset : list.presets) {
        if (!preset.built_in && own.isEmpty()) menu->addSeparator();
        workspace.add(menu, {without_mnemonics(preset.name), plain_tip(describe_preset(preset))},
                      [workspace, preset] { append_preset(workspace, preset); });
        if (preset.built_in) continue;
        own << preset.name;
        removals->addAction(without_mnemonics(preset.name),
                            [workspace, name = preset.name] { ask_to_remove_preset(workspace, name); });
    }
    menu->addSeparator();
    workspace
        .add(menu, {QObject::tr("&Save as Preset…"), QObject::tr("Keep the steps that are switched on under a name")},
             [workspace, own] { ask_preset_name(workspace, own); })
        ->setEnabled(!in_effect(workspace.document.stack()).steps.empty());
    menu->addMenu(removals)->setEnabled(!own.isEmpty());
}

}  // namespace

void append_preset(const Workspace& workspace, Preset preset) {
    workspace.notices.warn(make_runnable(preset.stack.steps, workspace.worker.status()));
    workspace.document.edit(joined(workspace.document.stack(), preset.stack), workspace.document.step_count(),
                            QObject::tr("Preset %1").arg(preset.name));
}

void fill_preset_menu(QMenu* menu, const Workspace& workspace) {
    menu->setToolTipsVisible(true);
    auto* removals = new QMenu(QObject::tr("&Delete Preset"), menu);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [=] { list_preset_actions(menu, removals, workspace); });
}

}  // namespace warpshop
