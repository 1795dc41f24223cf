#include "ui/tools/pick_tool.h"

#include "app/document/job_queue.h"
#include "app/document/mask_picking.h"
#include "ui/canvas/marks.h"
#include "ui/theme/theme.h"
#include "ui/window/result.h"

namespace warpshop {

PickTool::PickTool(const Workspace& workspace, Form form, QObject* parent)
    : MaskTool(workspace.document, parent), workspace_(workspace), form_(form) {}

void PickTool::press(const Touch& touch) {
    area_ = {touch.point, touch.point};
    begin_edit();
}

void PickTool::release(const Touch& touch) {
    // A few pixels, so that one pixel's noise does not decide.
    area_ = area_.normalized().adjusted(-2, -2, 2, 2);
    if (edit() != nullptr) workspace_.attempt([&] { pick(edit()->step, combine_for(touch)); });
    end_edit();
}

void PickTool::pick(size_t step, Combine combine) {
    const std::shared_ptr<const Image> source = source_image(document());
    const auto add = [workspace = workspace_, source, stack = document().stack(), step](const Shape& shape) {
        if (source_image(workspace.document) != source || workspace.document.stack() != stack) return;
        Mask mask = stack.steps[step].mask;
        mask.push_back(shape);
        workspace.document.set_mask(static_cast<int>(step), mask,
                                    shape.form == Form::tones ? tr("pick tones") : tr("pick a colour"));
        workspace.document.select_shape(static_cast<int>(step), static_cast<int>(mask.size()) - 1);
    };
    const auto samples =
        request_result(source, sampling_stack(document().stack(), step, source->info(), area_), workspace_.worker);
    const auto work = [workspace = workspace_, add, samples, form = form_, combine](const std::stop_token& stop) {
        Shape shape = picked_shape(form, samples(stop).view());
        shape.combine = combine;
        return [=] { workspace.attempt([&] { add(shape); }); };
    };
    workspace_.jobs.run({tr("Picking…"), tr("Nothing was picked."), false, work});
}

void PickTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    if (edit() != nullptr) draw_outlined(painter, path_through(to_canvas.mapRect(area_)), theme::text, 1, Qt::DashLine);
}

}  // namespace warpshop
