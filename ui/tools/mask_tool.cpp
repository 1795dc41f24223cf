#include "ui/tools/mask_tool.h"

#include <QScopedValueRollback>

#include <utility>
#include "app/document/photo_steps.h"
#include "gpu/core/error.h"
#include "gpu/core/filter.h"
#include "gpu/core/group.h"
#include "gpu/filters/registry.h"

namespace warpshop {

MaskTool::MaskTool(Document& document, QObject* parent) : SourceTool(document, parent) {
    connect(&document, &Document::steps_changed, this, [this] {
        if (!is_editing_) end_edit();
    });
}

bool MaskTool::is_aiming() const {
    const Step* step = document().selected_step();
    return step != nullptr && step->filter->hiding == Hiding::covers && step->mask.empty() && step->hides();
}

bool MaskTool::begins_adjustment() const {
    const Step* step = document().selected_step();
    if (next_ == Next::removal) return true;
    return starts_groups_ && next_ == Next::adjustment && step != nullptr &&
           (step->is_group() || (step->filter->fills_mask && !step->mask.empty()));
}

Stack MaskTool::shown_stack(Stack stack) const {
    if (document().selected() < 0 || std::cmp_greater_equal(document().selected(), stack.steps.size())) return stack;
    Step& step = stack.steps[document().selected()];
    if (is_aiming() || (step.filter->fills_mask && step.mask.empty())) {
        step.enabled = false;
    } else if (step.filter->fills_mask && edit_ && edit_->mask != step.mask) {
        Step red = parse_step("fill:color=#ff0000,opacity=0.5");
        red.mask = step.mask;
        step = red;
    }
    return stack;
}

const MaskTool::Edit* MaskTool::begin_edit(bool stays_with_selected) {
    end_edit();
    const Step* step = document().selected_step();
    const bool is_global = step == nullptr || !takes_mask(*step->filter) ||
                           (!step->is_group() && step->filter->hiding != Hiding::covers && !step->filter->fills_mask &&
                            is_in_panel(document().steps(), document().selected()));
    if ((starts_groups_ && is_global) || (begins_adjustment() && !stays_with_selected)) {
        if (const std::optional<MaskSpace> shown = space()) {
            edit_ = {sound_place(document().steps(), group_id), {}, *shown, true};
            document().begin_drag();
        }
    } else if (step == nullptr || !takes_mask(*step->filter)) {
        emit refused(tr("Select the step to mask first. A crop, turn, flip or resize takes no mask."));
    } else if (const std::optional<MaskSpace> shown = space()) {
        edit_ = {document().selected(), step->mask, *shown};
        document().begin_drag();
    }
    return edit();
}

void MaskTool::put_shape(size_t index, const Shape& shape, const QString& description) {
    if (!edit_) return;
    Mask mask = edit_->mask;
    mask.resize(std::max(mask.size(), index + 1));
    mask[index] = shape;
    try {
        const QScopedValueRollback editing(is_editing_, true);
        edit_->step = store_mask(*edit_, std::move(mask), description);
        edit_->is_new = false;
        document().select_shape(edit_->step, static_cast<int>(index));
    } catch (const UsageError& error) {
        emit refused(error.what());
    }
}

Step MaskTool::new_step(Mask mask) const {
    std::string name;
    for (int number = 1; name.empty() || std::ranges::count(document().steps(), name, &Step::name) > 0; ++number)
        name = (form_label(mask.front().form) + ' ' + QString::number(number)).toStdString();
    Step step = next_ == Next::removal ? Step(find_filter("remove")) : make_group(name, {});
    step.set_mask(std::move(mask));
    return step;
}

int MaskTool::store_mask(const Edit& edit, Mask mask, const QString& description) {
    if (edit.is_new) {
        const Step step = new_step(std::move(mask));
        Stack stack = document().stack();
        const int place = add_local_step(stack.steps, step);
        document().edit(std::move(stack), place, QString::fromStdString(step.label()) + ": " + description,
                        mask_parameter);
        if (step.is_group()) emit began_adjustment();
    } else {
        document().set_mask(edit.step, std::move(mask), description);
    }
    next_ = Next::selected;
    return document().selected();
}

void MaskTool::end_edit() {
    if (!std::exchange(edit_, std::nullopt)) return;
    document().end_drag();
    if (const Step* step = document().selected_step(); step != nullptr && step->filter->fills_mask) emit changed();
}

Combine MaskTool::combine_for(const Touch& touch) {
    if (touch.modifiers.testFlag(Qt::ControlModifier)) return Combine::subtract;
    return touch.modifiers.testFlag(Qt::ShiftModifier) ? Combine::intersect : Combine::add;
}

}  // namespace warpshop
