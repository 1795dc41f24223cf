#include "ui/photo/edit_pages.h"

#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

#include "app/document/document.h"
#include "app/document/photo_steps.h"
#include "ui/photo/photo_panel.h"
#include "ui/widgets/controls.h"
#include "ui/workspace/layout_switch.h"

namespace warpshop {

EditPages::EditPages(const Workspace& workspace, QToolBar* tools, QWidget* stack)
    : workspace_(workspace), stack_(stack), tools_(tools), all_steps_(new QAction(tr("All Steps"), this)) {
    all_steps_->setCheckable(true);
    all_steps_->setToolTip(tr("Show the same edit as a stack of steps, with all of their settings"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(tools);
    column->addWidget(stack);
    connect(all_steps_, &QAction::toggled, this, &EditPages::show_page);

    // A step that the panel cannot show must not arrive unseen.
    Document& document = workspace.document;
    const auto count = std::make_shared<int>();
    connect(&document, &Document::source_changed, this, [&document, count] { *count = document.step_count(); });
    connect(&document, &Document::edited, this, [this, &document, count] {
        const bool has_grown = std::exchange(*count, document.step_count()) + 1 == document.step_count();
        if (has_grown && workspace_.layout.is_photo() && !is_in_panel(document.steps(), document.selected()))
            all_steps_->setChecked(true);
    });
}

QSize EditPages::sizeHint() const {
    // For long sliders.
    return stack_->sizeHint() + QSize(workspace_.layout.is_photo() ? 8 * fontMetrics().averageCharWidth() : 0, 0);
}

void EditPages::take_tools(const QToolBar& canvas_tools) {
    canvas_tools_ = &canvas_tools;
    tools_->addAction(all_steps_);
    tools_->widgetForAction(all_steps_)->setAccessibleName(all_steps_->text());
    workspace_.layout.follow(this, [this](bool /*is_photo*/) { show_page(); });
}

void EditPages::show_page() {
    const bool is_photo = workspace_.layout.is_photo();
    const bool shows_panel = is_photo && !all_steps_->isChecked();
    if (shows_panel && panel_ == nullptr) {
        panel_ = new PhotoPanel(workspace_);
        panel_->take_tools(*canvas_tools_);
        layout()->addWidget(panel_);
    }
    all_steps_->setVisible(is_photo);
    stack_->setVisible(!shows_panel);
    if (panel_ != nullptr) panel_->setVisible(shows_panel);
    for (QAction* action : tools_->actions()) {
        if (action->property(acts_on_a_step).toBool()) action->setVisible(!shows_panel);
    }
}

}  // namespace warpshop
