#include <QMenu>
#include <QToolBar>

#include "app/document/photo_steps.h"
#include "app/select/model_file.h"
#include "gpu/core/error.h"
#include "gpu/filters/registry.h"
#include "ui/canvas/canvas.h"
#include "ui/menus/remove_commands.h"
#include "ui/tools/mask_tool.h"

namespace warpshop {
namespace {

/// A local adjustment that has a mask and adjusts nothing yet becomes the step. Otherwise the step waits for its mask,
/// switched off. Gives whether it has one.
bool add_removal(Document& document) {
    std::vector<Step> steps = document.steps();
    Step removal(find_filter("remove"));
    const Step* selected = document.selected_step();
    if (selected != nullptr && selected->filter->fills_mask && selected->mask.empty()) return false;
    if (selected != nullptr && selected->is_group() && selected->members.empty()) {
        removal.set_mask(selected->mask);
        steps.erase(steps.begin() + document.selected());
    }
    removal.enabled = !removal.mask.empty();
    const int place = sound_place(steps, "remove");
    steps.insert(steps.begin() + place, removal);
    document.edit(std::move(steps), place, QObject::tr("Remove"));
    return removal.enabled;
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
        if (add_removal(workspace.document)) return;
        if (workspace.canvas.tool() != brush)
            workspace.canvas.set_tool(selecting_model().is_present() ? select : brush);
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
