#include "ui/tools/white_balance_tool.h"

#include "app/document/white_balance.h"

namespace warpshop {

void WhiteBalanceTool::drag(const Touch& touch) {
    if (area_) area_->extend(touch.point);
}

void WhiteBalanceTool::release(const Touch& /*touch*/) {
    const std::optional<PickedArea> area = std::exchange(area_, std::nullopt);
    if (!area) return;
    const auto use = [&document = workspace_.document](const ImageView& samples) { balance_white(document, samples); };
    workspace_.attempt([&] { area->sample(workspace_, white_balance_step(workspace_.document), use); });
}

void WhiteBalanceTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    if (area_) area_->draw(painter, to_canvas);
}

}  // namespace warpshop
