#include "ui/workspace/workspace.h"

#include <QAbstractSpinBox>
#include <QAction>

#include "app/document/document.h"
#include "gpu/core/error.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/notice_bar.h"
#include "ui/widgets/theme.h"
#include "ui/workspace/layout_switch.h"

namespace warpshop {

QAction* Workspace::add(QWidget* menu, const Command& command, const std::function<void()>& run) const {
    auto* action = new QAction(command.text, menu);
    layout.follow(action, [action, command](bool is_photo) {
        set_keys(action, is_photo ? command.photo_keys.value_or(command.keys) : command.keys, command.tip);
    });
    action->setObjectName(command.icon);
    if (command.icon != nullptr) action->setIcon(theme::icon(command.icon));
    menu->addAction(action);

    QObject::connect(action, &QAction::triggered, action, [workspace = *this, run] {
        // A number that is typed but not yet entered counts, as it would after a click elsewhere.
        if (auto* box = qobject_cast<QAbstractSpinBox*>(workspace.window.focusWidget())) box->interpretText();
        workspace.attempt(run);
    });
    if (command.needs_picture) {
        const auto follow = [action, &open = document] { action->setEnabled(open.is_open()); };
        QObject::connect(&document, &Document::source_changed, action, follow);
        follow();
    }
    return action;
}

void Workspace::attempt(const std::function<void()>& edit) const {
    try {
        edit();
    } catch (const Error& error) {
        notices.tell(error.what());
    }
}

}  // namespace warpshop
