#include <QMouseEvent>
#include <algorithm>
#include <utility>

#include "ui/canvas/canvas_state.h"

namespace warpshop {
namespace {

/// How near to a handle the pointer must be.
constexpr double handle_reach = 10;
/// A shorter line is a click, and says little about its angle.
constexpr double shortest_horizon = 12;

QPointF arrow_direction(int key) {
    if (key == Qt::Key_Left || key == Qt::Key_Right) return {key == Qt::Key_Left ? -1.0 : 1.0, 0};
    if (key == Qt::Key_Up || key == Qt::Key_Down) return {0, key == Qt::Key_Up ? -1.0 : 1.0};
    return {};
}

Qt::CursorShape resize_cursor(Qt::Edges edges) {
    if (!edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge)) return Qt::SizeHorCursor;
    if (!edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge)) return Qt::SizeVerCursor;
    return edges.testFlag(Qt::TopEdge) == edges.testFlag(Qt::LeftEdge) ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
}

}  // namespace

void Canvas::set_tool(CanvasTool tool) {
    if (std::exchange(state_->tool, tool) == tool) return;
    state_->drag = State::Drag::none;
    state_->crop.reset(state_->picture_size());
    if (tool != CanvasTool::pan) setFocus();
    update_cursor(mapFromGlobal(QCursor::pos()));
    update_marks();
    emit tool_changed(tool);
}

CanvasTool Canvas::tool() const { return state_->tool; }

void Canvas::set_crop_ratio(double ratio) {
    state_->crop.set_ratio(ratio);
    update_marks();
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    using Drag = State::Drag;
    State& state = *state_;
    const bool is_left = event->button() == Qt::LeftButton;
    if (!scene().source || (!is_left && event->button() != Qt::MiddleButton)) return event->ignore();

    const QPointF point = to_picture(event->position());
    state.drag_position = event->position();
    if (!is_left || state.tool == CanvasTool::pan) {
        state.drag = is_left && is_on_wipe(event->position()) ? Drag::wipe : Drag::pan;
    } else if (state.tool == CanvasTool::crop) {
        state.drag = Drag::crop;
        state.crop.press(point, handle_reach * devicePixelRatio() / zoom());
    } else {
        state.drag = Drag::horizon;
        state.horizon = {point, point};
    }
    update_cursor(event->position());
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    using Drag = State::Drag;
    State& state = *state_;
    const QPointF position = event->position();
    const QPointF distance = position - std::exchange(state.drag_position, position);
    if (state.drag == Drag::pan) set_view(state.navigation().panned(distance * devicePixelRatio()));
    if (state.drag == Drag::wipe) move_wipe(position.x() / width());
    if (state.drag == Drag::crop) state.crop.drag(to_picture(position));
    if (state.drag == Drag::horizon) state.horizon.setP2(to_picture(position));
    if (state.drag == Drag::none) update_cursor(position);
    update_marks();
    point_at(position);
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    State& state = *state_;
    if (state.drag == State::Drag::none) return;
    mouseMoveEvent(event);
    const bool drew_horizon = std::exchange(state.drag, State::Drag::none) == State::Drag::horizon;
    update_cursor(event->position());
    update_marks();
    if (drew_horizon && state.horizon.length() * zoom() >= shortest_horizon * devicePixelRatio()) {
        const double degrees = state.horizon_correction();
        emit horizon_drawn(degrees);
        set_tool(CanvasTool::pan);
    }
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    const bool is_left = scene().source && event->button() == Qt::LeftButton;
    if (is_left && tool() == CanvasTool::crop && state_->crop.contains(to_picture(event->position())))
        return confirm_crop();
    if (!is_left || tool() != CanvasTool::pan || is_on_wipe(event->position())) return mousePressEvent(event);
    if (!scene().view.fit) return zoom_to_fit();
    set_view(state_->navigation().zoomed(1, event->position() * devicePixelRatio()));
}

void Canvas::wheelEvent(QWheelEvent* event) {
    constexpr double angle_per_doubling = 3 * QWheelEvent::DefaultDeltasPerStep;
    if (event->angleDelta().y() != 0)
        zoom_by(std::exp2(event->angleDelta().y() / angle_per_doubling), event->position());
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    constexpr double pan_step = 48;
    constexpr double crop_step = 8;
    constexpr double wipe_step = 0.02;
    if (is_tool_key(*event)) return event->key() == Qt::Key_Escape ? set_tool(CanvasTool::pan) : confirm_crop();
    const QPointF direction = arrow_direction(event->key());
    if (direction.isNull() || !scene().source) return QWidget::keyPressEvent(event);

    const bool shifted = event->modifiers().testFlag(Qt::ShiftModifier);
    if (tool() == CanvasTool::crop) {
        const QPointF distance = direction * std::max(1.0, std::floor(crop_step / zoom()));
        shifted ? state_->crop.resize_by(distance) : state_->crop.move_by(distance);
        update_marks();
    } else if (shifted && scene().view.compare == CompareMode::wipe) {
        move_wipe(scene().view.wipe + direction.x() * wipe_step);
    } else {
        set_view(state_->navigation().panned(-direction * pan_step * devicePixelRatio()));
    }
}

void Canvas::leaveEvent(QEvent* /*event*/) { point_at(std::nullopt); }

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && is_tool_key(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        const auto* gesture = static_cast<QNativeGestureEvent*>(event);
        if (gesture->gestureType() == Qt::ZoomNativeGesture) zoom_by(1 + gesture->value(), gesture->position());
        return true;
    }
    const bool handled = QWidget::event(event);
    // A move to a screen of another scale changes the pixels but not the size; it always repaints.
    if (event->type() == QEvent::Resize || event->type() == QEvent::Paint) follow_size();
    return handled;
}

void Canvas::point_at(std::optional<QPointF> position) {
    if (!scene().source) return;
    state_->request.pointer.reset();
    if (position)
        state_->request.pointer = Point{position->x() * devicePixelRatio(), position->y() * devicePixelRatio()};
    request_frame();
}

bool Canvas::is_on_wipe(QPointF position) const {
    constexpr double wipe_reach = 16;
    return scene().view.compare == CompareMode::wipe &&
           std::abs(position.x() - scene().view.wipe * width()) <= wipe_reach;
}

void Canvas::move_wipe(double fraction) {
    View view = scene().view;
    view.wipe = std::clamp(fraction, 0.0, 1.0);
    set_view(view);
}

void Canvas::zoom_by(double factor, QPointF position) {
    // On its way through 100% it stops there once.
    const double wanted = zoom() * factor;
    const bool passes_one = (zoom() - 1) * (wanted - 1) < 0 || qFuzzyCompare(wanted, 1);
    set_view(state_->navigation().zoomed(passes_one ? 1 : wanted, position * devicePixelRatio()));
}

void Canvas::update_cursor(QPointF position) {
    const State& state = *state_;
    Qt::CursorShape shape = Qt::CrossCursor;
    if (state.drag == State::Drag::pan && !scene().view.fit) {
        shape = Qt::ClosedHandCursor;
    } else if (state.tool == CanvasTool::pan) {
        shape = is_on_wipe(position) ? Qt::SplitHCursor : Qt::ArrowCursor;
    } else if (state.tool == CanvasTool::crop) {
        const QPointF point = to_picture(position);
        const Qt::Edges edges = state.crop.edges_at(point, handle_reach * devicePixelRatio() / zoom());
        if (state.crop.contains(point)) shape = Qt::SizeAllCursor;
        if (edges != Qt::Edges()) shape = resize_cursor(edges);
    }
    if (cursor().shape() != shape) setCursor(shape);
}

void Canvas::confirm_crop() {
    const QRect rectangle = state_->crop.rectangle();
    if (rectangle.isEmpty()) return;
    emit crop_chosen(rectangle);
    set_tool(CanvasTool::pan);
}

bool Canvas::is_tool_key(const QKeyEvent& event) const {
    if (event.key() == Qt::Key_Escape) return tool() != CanvasTool::pan;
    return tool() == CanvasTool::crop && (event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter);
}

}  // namespace warpshop
