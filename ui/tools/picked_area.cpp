#include "ui/tools/picked_area.h"

#include <QPainter>

#include "app/document/document.h"
#include "app/document/job_queue.h"
#include "app/document/mask_picking.h"
#include "ui/canvas/marks.h"
#include "ui/widgets/theme.h"
#include "ui/workspace/result.h"

namespace warpshop {

void PickedArea::draw(QPainter& painter, const QTransform& to_canvas) const {
    draw_outlined(painter, path_through(to_canvas.mapRect(area_)), theme::text, 1, Qt::DashLine);
}

void PickedArea::sample(const Workspace& workspace, size_t step,
                        const std::function<void(const ImageView&)>& use) const {
    const std::shared_ptr<const Image> source = source_image(workspace.document);
    const Stack& stack = workspace.document.stack();
    // A few pixels, so that one pixel's noise does not decide.
    const QRectF area = area_.normalized().adjusted(-2, -2, 2, 2);
    const auto samples = request_result(source, sampling_stack(stack, step, source->info(), area), workspace.worker);
    const auto work = [workspace, source, stack, samples, use](const std::stop_token& stop) {
        return [=, image = std::make_shared<Image>(samples(stop))] {
            if (source_image(workspace.document) != source || workspace.document.stack() != stack) return;
            workspace.attempt([&] { use(image->view()); });
        };
    };
    workspace.jobs.run({QObject::tr("Picking…"), QObject::tr("Nothing was picked."), false, work});
}

}  // namespace warpshop
