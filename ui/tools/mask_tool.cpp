#include "ui/tools/mask_tool.h"

#include <QScopedValueRollback>

#include <utility>
#include "gpu/core/error.h"
#include "gpu/core/filter.h"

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

Stack MaskTool::shown_stack(Stack stack) const {
    if (is_aiming() && std::cmp_less(document().selected(), stack.steps.size()))
        stack.steps[document().selected()].enabled = false;
    return stack;
}

const MaskTool::Edit* MaskTool::begin_edit() {
    end_edit();
    const Step* step = document().selected_step();
    if (step == nullptr || !takes_mask(*step->filter)) {
        emit refused(tr("Select the step to mask first. A crop, turn, flip or resize takes no mask."));
    } else if (const std::optional<MaskSpace> shown = space()) {
        edit_ = {document().selected(), step->mask, *shown};
        document().begin_drag();
    }
    return edit();
}

void MaskTool::put_shape(size_t index, const Shape& shape, const QString& description) {
    if (!edit_) return;
    const int step = edit_->step;
    Mask mask = edit_->mask;
    mask.resize(std::max(mask.size(), index + 1));
    mask[index] = shape;
    try {
        const QScopedValueRollback editing(is_editing_, true);
        document().set_mask(step, std::move(mask), description);
        document().select_shape(step, static_cast<int>(index));
    } catch (const UsageError& error) {
        emit refused(error.what());
    }
}

void MaskTool::end_edit() {
    if (edit_) document().end_drag();
    edit_.reset();
}

Combine MaskTool::combine_for(const Touch& touch) {
    if (touch.modifiers.testFlag(Qt::ControlModifier)) return Combine::subtract;
    return touch.modifiers.testFlag(Qt::ShiftModifier) ? Combine::intersect : Combine::add;
}

}  // namespace warpshop
