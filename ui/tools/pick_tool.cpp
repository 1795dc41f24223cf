#include "ui/tools/pick_tool.h"

#include "app/document/document.h"
#include "app/document/mask_picking.h"

namespace warpshop {

PickTool::PickTool(const Workspace& workspace, Form form, QObject* parent)
    : MaskTool(workspace.document, parent), workspace_(workspace), form_(form) {}

void PickTool::press(const Touch& touch) {
    area_.begin(touch.point);
    begin_edit(combine_for(touch) != Combine::add);
}

void PickTool::release(const Touch& touch) {
    if (edit() == nullptr) return;
    const auto use = [this, begun = *edit(), combine = combine_for(touch)](const ImageView& samples) {
        Mask mask = begun.mask;
        mask.push_back(picked_shape(form_, samples,
                                    begun.is_new ? ColorSpace::managed : document().steps()[begun.step].color_space));
        mask.back().combine = combine;
        const int step = store_mask(begun, mask, form_ == Form::tones ? tr("pick tones") : tr("pick a colour"));
        document().select_shape(step, static_cast<int>(mask.size()) - 1);
    };
    workspace_.attempt([&] { area_.sample(workspace_, edit()->step, use); });
    end_edit();
}

void PickTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    if (edit() != nullptr) area_.draw(painter, to_canvas);
}

}  // namespace warpshop
