#include "ui/tools/horizon_tool.h"

#include <cmath>
#include <utility>

#include "ui/canvas/marks.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

double correction_for(const QLineF& line) { return std::remainder(-line.angle(), 90); }

}  // namespace

void HorizonTool::drag(const Touch& touch) {
    if (line_) line_->setP2(touch.point);
}

void HorizonTool::release(const Touch& touch) {
    const std::optional<QLineF> line = std::exchange(line_, std::nullopt);
    // A shorter line is a click, and says little about its angle.
    if (!line || line->length() < touch.reach) return;
    emit drawn(correction_for(*line));
    emit finished();
}

void HorizonTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    if (line_) draw_outlined(painter, to_canvas.map(path_through(QList{line_->p1(), line_->p2()})), theme::accent, 2);
}

QString HorizonTool::measure() const { return line_ ? tr("%L1°").arg(correction_for(*line_), 0, 'f', 1) : QString(); }

}  // namespace warpshop
