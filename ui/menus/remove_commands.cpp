#include <QMenu>
#include <QToolBar>

#include "app/document/photo_steps.h"
#include "app/select/model_file.h"
#include "gpu/core/error.h"
#include "gpu/filters/registry.h"
#include "ui/canvas/canvas.h"
#include "ui/menus/remove_commands.h"
#include "ui/tools/mask_tool.h"
#include "ui/widgets/notice_bar.h"

namespace warpshop {
namespace {

/// The selected local adjustment becomes the removal, if it adjusts nothing yet.
bool remove_selected_part(Document& document) {
    const Step* selected = document.selected_step();
    if (selected == nullptr || !selected->is_group() || !selected->members.empty() || selected->mask.empty())
        return false;
    Step removal(find_filter("remove"));
    removal.set_mask(selected->mask);
    std::vector<Step> steps = document.steps();
    steps.erase(steps.begin() + document.selected());
    const int place = add_local_step(steps, removal);
    document.edit(std::move(steps), place, QObject::tr("Remove"));
    return true;
}

void try_another_fill(Document& document) {
    const int index = document.find_step("remove");
    if (index < 0) throw UsageError("Nothing has been removed yet.");
    const Step& step = document.steps()[index];
    const double last = std::ranges::find(step.filter->parameters, "seed", &Parameter::id)->max;
    document.set_value(index, "seed", step.number("seed") < last ? step.number("seed") + 1 : 0);
}

}  // namespace

void add_remove_commands(QMenu* menu, QToolBar* canvas_tools, const Workspace& workspace, MaskTool* select,
                         MaskTool* brush) {
    const auto remove = [workspace, select, brush] {
        if (remove_selected_part(workspace.document)) return;
        MaskTool* tool = workspace.canvas.tool() == brush || !selecting_model().is_present() ? brush : select;
        workspace.canvas.set_tool(tool);
        tool->start_removal();
        workspace.notices.tell(tool == brush ? QObject::tr("Paint over what is to be removed.")
                                             : QObject::tr("Click what is to be removed."));
        workspace.canvas.setFocus();
    };
    canvas_tools->addAction(workspace.add(menu,
                                          {QObject::tr("Rem&ove"),
                                           QObject::tr("Remove: take out what you have just masked, or mask next"),
                                           {Qt::SHIFT | Qt::Key_R},
                                           "erase"},
                                          remove));
    workspace.add(
        menu,
        {QObject::tr("Try &Another Fill"), QObject::tr("Fill a removed part in another way"), {Qt::SHIFT | Qt::Key_F}},
        [&document = workspace.document] { try_another_fill(document); });
}

}  // namespace warpshop
