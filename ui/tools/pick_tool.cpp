#include "ui/tools/pick_tool.h"

#include "app/document/document.h"
#include "app/document/mask_picking.h"

namespace warpshop {

PickTool::PickTool(const Workspace& workspace, Form form, QObject* parent)
    : MaskTool(workspace.document, parent), workspace_(workspace), form_(form) {}

void PickTool::press(const Touch& touch) {
    area_.begin(touch.point);
    begin_edit();
}

void PickTool::release(const Touch& touch) {
    if (edit() == nullptr) return;
    const auto use = [this, step = edit()->step, combine = combine_for(touch)](const ImageView& samples) {
        Shape shape = picked_shape(form_, samples, document().steps()[step].color_space);
        shape.combine = combine;
        add_shape(step, shape);
    };
    workspace_.attempt([&] { area_.sample(workspace_, edit()->step, use); });
    end_edit();
}

void PickTool::add_shape(int step, const Shape& shape) const {
    Mask mask = document().steps()[step].mask;
    mask.push_back(shape);
    document().set_mask(step, mask, shape.form == Form::tones ? tr("pick tones") : tr("pick a colour"));
    document().select_shape(step, static_cast<int>(mask.size()) - 1);
}

void PickTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    if (edit() != nullptr) area_.draw(painter, to_canvas);
}

}  // namespace warpshop
