#include "ui/tools/shape_tool.h"

#include <cmath>

#include "ui/canvas/marks.h"
#include "ui/widgets/theme.h"

namespace warpshop {
namespace {

/// How far the handles that turn and feather stand off, in reaches.
constexpr double handle_gap = 2.5;

QPointF as_qt(Point point) { return {point.x, point.y}; }

/// The line through a gradient's end, square to the gradient.
QPainterPath gradient_edge(const Shape& shape, Point end, const MaskSpace& space) {
    const QLineF along(as_qt(space.from_fractions(shape.from)), as_qt(space.from_fractions(shape.to)));
    const QPointF across = QPointF(-along.dy(), along.dx()) * 1.5 / along.length();
    const QPointF middle = as_qt(space.from_fractions(end));
    return path_through(QList{middle - across, middle + across});
}

QPainterPath box_outline(const Shape& shape, double margin, const MaskSpace& space) {
    const ShapeBox box = ShapeBox::of(shape, space);
    const QPointF corner = as_qt(box.half_size) + QPointF(margin, margin);
    QPainterPath path;
    shape.form == Form::ellipse ? path.addEllipse({-corner, corner})
                                : path.addRoundedRect({-corner, corner}, margin, margin);
    return QTransform::fromTranslate(box.center.x, box.center.y).rotate(-box.angle).map(path);
}

/// Solid where the weight is full, and dashed where it ends.
void draw_shape(QPainter& painter, const Shape& shape, const MaskSpace& space, const QTransform& to_canvas) {
    const auto stroke = [&](const QPainterPath& path, Qt::PenStyle style) {
        draw_outlined(painter, to_canvas.map(on_picture(path, space)), theme::text, 1, style);
    };
    if (shape.form == Form::gradient) {
        stroke(gradient_edge(shape, shape.from, space), Qt::SolidLine);
        stroke(gradient_edge(shape, shape.to, space), Qt::DashLine);
    } else if (shape.form == Form::rectangle || shape.form == Form::ellipse) {
        if (shape.feather > 0) stroke(box_outline(shape, shape.feather, space), Qt::DashLine);
        stroke(box_outline(shape, 0, space), Qt::SolidLine);
    }
}

void draw_handle(QPainter& painter, Handle::Job job, QPointF place, bool is_selected) {
    painter.setPen(mark_shadow);
    painter.setBrush(is_selected && job != Handle::Job::turn ? theme::accent : theme::text);
    if (job == Handle::Job::resize) return painter.drawRect(QRectF(-4, -4, 8, 8).translated(place));
    if (job != Handle::Job::feather) return painter.drawEllipse(place, 5.5, 5.5);
    painter.drawPolygon(QPolygonF(QList<QPointF>{{-6, 0}, {0, -6}, {6, 0}, {0, 6}}).translated(place));
}

}  // namespace

QString ShapeTool::hint() const {
    return form_ == Form::gradient
               ? tr("Drag from full effect to none. Ctrl subtracts; Shift intersects.")
               : tr("Drag a shape. The white dot turns it; the diamond feathers. Ctrl subtracts; Shift intersects.");
}

void ShapeTool::press(const Touch& touch) {
    pressed_ = touch;
    has_moved_ = false;
    grip_ = grip_at(touch);
    if (grip_) document().select_shape(document().selected(), static_cast<int>(grip_->shape));
    begin_edit(grip_ || combine_for(touch) != Combine::add);
}

void ShapeTool::drag(const Touch& touch) {
    const double distance = QLineF(pressed_.point, touch.point).length();
    const bool is_far = distance >= touch.reach / 2;
    has_moved_ = has_moved_ || is_far;
    if (edit() == nullptr || !has_moved_) return;
    const MaskSpace space = edit()->space;
    const Point from = to_plane(pressed_, space);
    const Point to = to_plane(touch, space);
    if (grip_) {
        const Point place = Affine::shift(to.x - from.x, to.y - from.y)(grip_->handle.place);
        const double gap = to_plane(handle_gap * pressed_.reach, space);
        put_shape(grip_->shape, with_handle_at(edit()->mask[grip_->shape], grip_->handle, place, space, gap),
                  tr("change a shape"));
    } else if (is_far) {
        Shape shape = drawn_shape(form_, from, to, space);
        shape.combine = combine_for(pressed_);
        put_shape(edit()->mask.size(), shape, tr("draw a shape"));
    }
}

void ShapeTool::press_key(int /*key*/, const Touch& /*touch*/) {
    document().remove_shape(document().selected(), document().selected_shape());
}

Qt::CursorShape ShapeTool::cursor(const Touch& touch) const {
    return grip_at(touch) ? Qt::SizeAllCursor : Qt::CrossCursor;
}

void ShapeTool::draw(QPainter& painter, const QTransform& to_canvas) const {
    const int selected = document().selected_shape();
    const std::optional<MaskSpace> shown = space();
    if (selected < 0 || !shown) return;
    draw_shape(painter, document().selected_step()->mask[selected], *shown, to_canvas);
    for (const auto& [shape, handle] : grips(*shown, handle_reach / to_canvas.m11())) {
        draw_handle(painter, handle.job, to_canvas.map(on_picture(handle.place, *shown)),
                    std::cmp_equal(shape, selected));
    }
}

std::vector<ShapeTool::Grip> ShapeTool::grips(const MaskSpace& space, double reach) const {
    std::vector<Grip> found;
    const Step* step = document().selected_step();
    for (size_t shape = 0; step != nullptr && shape < step->mask.size(); ++shape) {
        for (const Handle& handle : handles_of(step->mask[shape], space, to_plane(handle_gap * reach, space))) {
            if (handle.job == Handle::Job::move || std::cmp_equal(shape, document().selected_shape()))
                found.push_back({shape, handle});
        }
    }
    return found;
}

std::optional<ShapeTool::Grip> ShapeTool::grip_at(const Touch& touch) const {
    const std::optional<MaskSpace> shown = space();
    if (!shown) return std::nullopt;
    std::optional<Grip> nearest;
    double least = touch.reach;
    for (const Grip& grip : grips(*shown, touch.reach)) {
        const double distance = QLineF(on_picture(grip.handle.place, *shown), touch.point).length();
        if (distance >= least) continue;
        least = distance;
        nearest = grip;
    }
    return nearest;
}

}  // namespace warpshop
