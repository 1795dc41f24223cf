#include <QMouseEvent>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/canvas/canvas_state.h"

namespace warpshop {

void Canvas::set_tool(Tool* tool) {
    State& state = *state_;
    if (state.tool == tool) return;
    if (Tool* before = std::exchange(state.tool, tool)) {
        before->disconnect(this);
        before->reset(state.picture_size());
    }
    state.drag = State::Drag::none;
    show_stack();
    if (tool != nullptr) {
        connect(tool, &Tool::changed, this, &Canvas::show_stack);
        tool->reset(state.picture_size());
        connect(tool, &Tool::changed, this, &Canvas::update_marks);
        connect(tool, &Tool::options_settled, this, [this] { setFocus(); });
        connect(tool, &Tool::finished, this, [this] { set_tool(nullptr); });
        setFocus();
    }
    update_cursor(mapFromGlobal(QCursor::pos()));
    update_marks();
    emit tool_changed();
}

Tool* Canvas::tool() const { return state_->tool; }

void Canvas::mousePressEvent(QMouseEvent* event) { press(*event); }
void Canvas::mouseMoveEvent(QMouseEvent* event) { move_pointer(*event); }
void Canvas::mouseReleaseEvent(QMouseEvent* event) { release(*event); }

void Canvas::tabletEvent(QTabletEvent* event) {
    // Qt turns what is ignored into a mouse event, which has no pressure.
    event->setAccepted(tool() != nullptr);
    if (tool() == nullptr) return;
    if (event->type() == QEvent::TabletPress) press(*event);
    if (event->type() == QEvent::TabletMove) move_pointer(*event);
    if (event->type() == QEvent::TabletRelease) release(*event);
}

Touch Canvas::touch_at(QPointF position, Qt::KeyboardModifiers modifiers) const {
    return {to_picture(position), handle_reach * devicePixelRatio() / zoom(), modifiers};
}

Touch Canvas::touch_of(const QSinglePointEvent& event) const {
    Touch touch = touch_at(event.position(), event.modifiers());
    if (const auto* pen = dynamic_cast<const QTabletEvent*>(&event)) touch.pressure = pen->pressure();
    touch.is_eraser = event.pointerType() == QPointingDevice::PointerType::Eraser;
    return touch;
}

void Canvas::press(QSinglePointEvent& event) {
    using Drag = State::Drag;
    State& state = *state_;
    const bool is_left = event.button() == Qt::LeftButton;
    if (!scene().source || (!is_left && event.button() != Qt::MiddleButton)) return event.ignore();
    if (state.drag == Drag::tool) release(event);

    state.drag_position = event.position();
    if (!is_left || !state.tool) {
        state.drag = is_left && is_on_wipe(event.position()) ? Drag::wipe : Drag::pan;
    } else {
        state.drag = Drag::tool;
        event.type() == QEvent::MouseButtonDblClick ? state.tool->double_click(touch_of(event))
                                                    : state.tool->press(touch_of(event));
    }
    update_cursor(event.position());
    update_marks();
}

void Canvas::move_pointer(const QSinglePointEvent& event) {
    using Drag = State::Drag;
    State& state = *state_;
    const QPointF position = event.position();
    const QPointF distance = position - std::exchange(state.drag_position, position);
    if (state.drag == Drag::pan) set_view(state.navigation().panned(distance * devicePixelRatio()));
    if (state.drag == Drag::wipe) move_wipe(position.x() / width());
    if (state.tool) state.drag == Drag::tool ? state.tool->drag(touch_of(event)) : state.tool->hover(touch_of(event));
    if (state.drag == Drag::none) update_cursor(position);
    update_marks();
    point_at(position);
}

void Canvas::release(const QSinglePointEvent& event) {
    State& state = *state_;
    if (state.drag == State::Drag::none) return;
    move_pointer(event);
    if (std::exchange(state.drag, State::Drag::none) == State::Drag::tool && state.tool)
        state.tool->release(touch_of(event));
    update_cursor(event.position());
    update_marks();
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    const bool is_left = scene().source && event->button() == Qt::LeftButton;
    if (!is_left || tool() != nullptr || is_on_wipe(event->position())) return press(*event);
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
    constexpr double wipe_step = 0.02;
    if (is_tool_key(*event)) {
        if (event->key() == Qt::Key_Escape) return set_tool(nullptr);
        tool()->press_key(event->key(), touch_at(state_->drag_position, event->modifiers()));
        return update_marks();
    }
    const QPointF direction = arrow_direction(event->key());
    if (direction.isNull() || !scene().source) return QWidget::keyPressEvent(event);

    const bool shifted = event->modifiers().testFlag(Qt::ShiftModifier);
    if (shifted && scene().view.compare == CompareMode::wipe) {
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
    Qt::CursorShape shape = is_on_wipe(position) ? Qt::SplitHCursor : Qt::ArrowCursor;
    if (state.tool) shape = state.tool->cursor(touch_at(position));
    if (state.drag == State::Drag::pan && !scene().view.fit) shape = Qt::ClosedHandCursor;
    if (cursor().shape() != shape) setCursor(shape);
}

bool Canvas::is_tool_key(const QKeyEvent& event) const {
    if (tool() == nullptr || event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) return false;
    return event.key() == Qt::Key_Escape || tool()->takes_key(event.key());
}

}  // namespace warpshop
