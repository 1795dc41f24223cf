#include "ui/tools/mask_tool.h"

#include <QScopedValueRollback>
#include <cmath>

#include "app/files/picture.h"
#include "gpu/core/error.h"

namespace warpshop {

MaskTool::MaskTool(Document& document, QObject* parent) : Tool(parent), document_(document) {
    connect(&document, &Document::steps_changed, this, [this] {
        if (!is_editing_) end_edit();
    });
    connect(&document, &Document::selection_changed, this, &Tool::changed);
}

std::optional<MaskSpace> MaskTool::space() const {
    if (!document_.input_info(document_.step_count())) return std::nullopt;
    const ImageInfo& source = document_.source().picture->image.info();
    return MaskSpace::of(to_source(document_.steps(), source), source);
}

const MaskTool::Edit* MaskTool::begin_edit() {
    end_edit();
    const Step* step = document_.selected_step();
    if (step == nullptr || !takes_mask(*step->filter)) {
        emit refused(tr("Select the step to mask first. A crop, turn, flip or resize takes no mask."));
    } else if (const std::optional<MaskSpace> shown = space()) {
        edit_ = {document_.selected(), step->mask, *shown};
        document_.begin_drag();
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
        document_.set_mask(step, std::move(mask), description);
        document_.select_shape(step, static_cast<int>(index));
    } catch (const UsageError& error) {
        emit refused(error.what());
    }
}

void MaskTool::end_edit() {
    if (edit_) document_.end_drag();
    edit_.reset();
}

Point MaskTool::to_plane(const Touch& touch, const MaskSpace& space) {
    return space.from_picture({touch.point.x(), touch.point.y()});
}

double MaskTool::to_plane(double length, const MaskSpace& space) {
    return length * std::hypot(space.from_picture.xx, space.from_picture.yx);
}

QTransform MaskTool::plane_to_picture(const MaskSpace& space) {
    const Affine back = space.from_picture.inverse();
    return {back.xx, back.yx, back.xy, back.yy, back.dx, back.dy};
}

Combine MaskTool::combine_for(const Touch& touch) {
    if (touch.modifiers.testFlag(Qt::ControlModifier)) return Combine::subtract;
    return touch.modifiers.testFlag(Qt::ShiftModifier) ? Combine::intersect : Combine::add;
}

}  // namespace warpshop
