#include "ui/tools/crop_frame.h"

#include <algorithm>
#include <cmath>

namespace warpshop {
namespace {

constexpr Qt::Orientations both_axes = Qt::Horizontal | Qt::Vertical;

}  // namespace

void CropFrame::reset(QSize picture) {
    picture_ = picture;
    frame_ = {};
}

void CropFrame::set_ratio(double ratio) {
    ratio_ = ratio;
    if (ratio <= 0) return;
    const QRectF old = frame_;
    start_whole();
    if (old.isEmpty()) return;
    // It keeps its middle, and its area unless it was as large as it could be.
    if (old.width() < picture_.width() - 1 && old.height() < picture_.height() - 1)
        frame_.setSize(frame_.size() *
                       std::min(1.0, std::sqrt(old.width() * old.height() / (frame_.width() * frame_.height()))));
    move_by(old.center() - frame_.center());
}

QRect CropFrame::rectangle() const {
    // The size is rounded by itself, so that it holds while the rectangle moves.
    return QRect(frame_.topLeft().toPoint(), frame_.size().toSize()).intersected(QRect(QPoint(), picture_.toSize()));
}

Qt::Edges CropFrame::edges_at(QPointF point, double reach) const {
    if (frame_.isEmpty() || !frame_.adjusted(-reach, -reach, reach, reach).contains(point)) return {};
    const auto nearer = [&](double position, double low, double high, Qt::Edge low_edge,
                            Qt::Edge high_edge) -> Qt::Edges {
        if (std::min(std::abs(position - low), std::abs(position - high)) > reach) return {};
        return position < (low + high) / 2 ? low_edge : high_edge;
    };
    return nearer(point.x(), frame_.left(), frame_.right(), Qt::LeftEdge, Qt::RightEdge) |
           nearer(point.y(), frame_.top(), frame_.bottom(), Qt::TopEdge, Qt::BottomEdge);
}

void CropFrame::press(QPointF point, double reach) {
    const Qt::Edges edges = edges_at(point, reach);
    pressed_ = point;
    if (!edges && !contains(point)) {
        anchor_ = inside(point);
        corner_ = point;
        moving_ = both_axes;
        return;
    }
    anchor_ = frame_.topLeft();
    corner_ = frame_.bottomRight();
    if (edges.testFlag(Qt::LeftEdge)) std::swap(anchor_.rx(), corner_.rx());
    if (edges.testFlag(Qt::TopEdge)) std::swap(anchor_.ry(), corner_.ry());
    moving_.setFlag(Qt::Horizontal, edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge));
    moving_.setFlag(Qt::Vertical, edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge));
}

void CropFrame::drag(QPointF point) {
    const QPointF distance = point - pressed_;
    if (!moving_) return move_by(anchor_ + distance - frame_.topLeft());
    const QPointF allowed(moving_.testFlag(Qt::Horizontal) ? distance.x() : 0,
                          moving_.testFlag(Qt::Vertical) ? distance.y() : 0);
    span(anchor_, corner_ + allowed, moving_);
}

void CropFrame::move_by(QPointF distance) {
    if (frame_.isEmpty()) start_whole();
    frame_.moveTo(std::max(0.0, std::min(frame_.left() + distance.x(), picture_.width() - frame_.width())),
                  std::max(0.0, std::min(frame_.top() + distance.y(), picture_.height() - frame_.height())));
}

void CropFrame::resize_by(QPointF distance) {
    if (frame_.isEmpty()) start_whole();
    const QPointF size(std::max(1.0, frame_.width() + distance.x()), std::max(1.0, frame_.height() + distance.y()));
    span(frame_.topLeft(), frame_.topLeft() + size, distance.x() != 0 ? Qt::Horizontal : Qt::Vertical);
}

QPointF CropFrame::inside(QPointF point) const {
    return {std::clamp(point.x(), 0.0, picture_.width()), std::clamp(point.y(), 0.0, picture_.height())};
}

// With a fixed ratio, the `leading` axes set the size and the other follows.
void CropFrame::span(QPointF anchor, QPointF corner, Qt::Orientations leading) {
    QPointF size = inside(corner) - anchor;
    if (ratio_ > 0) {
        const double room_x = size.x() < 0 ? anchor.x() : picture_.width() - anchor.x();
        const double room_y = size.y() < 0 ? anchor.y() : picture_.height() - anchor.y();
        const double wanted = std::max(leading.testFlag(Qt::Horizontal) ? std::abs(size.x()) : 0,
                                       leading.testFlag(Qt::Vertical) ? std::abs(size.y()) * ratio_ : 0);
        const double width = std::min({wanted, room_x, room_y * ratio_});
        size = {std::copysign(width, size.x()), std::copysign(width / ratio_, size.y())};
    }
    frame_ = QRectF(anchor, anchor + size).normalized();
}

void CropFrame::start_whole() {
    span({}, {picture_.width(), picture_.height()}, both_axes);
    frame_.moveCenter(QRectF({}, picture_).center());
}

}  // namespace warpshop
