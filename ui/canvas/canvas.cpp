#include "ui/canvas/canvas.h"

#include <utility>

#include "gpu/present/presenter.h"
#include "ui/canvas/canvas_state.h"
#include "ui/canvas/mirror.h"

namespace warpshop {

Canvas::Canvas(RenderWorker& worker, QWidget* parent) : QWidget(parent), state_(std::make_unique<State>()) {
    state_->worker = &worker;
    state_->inlay.emplace(state_->picture, *this);
    state_->overlay = new CanvasOverlay(&state_->picture);
    state_->original_key.emplace(this, Qt::Key_Backslash, [this](bool held) { set_showing_original(held); });
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(160, 120);
    setAccessibleName(tr("Picture"));
    setAccessibleDescription(
        tr("The wheel zooms. Dragging and the arrow keys pan. Hold backslash to see the original."));
    connect(&worker, &RenderWorker::frame_ready, this, &Canvas::receive);
    // A worker that has gone has taken its textures with it.
    connect(&worker, &QObject::destroyed, &state_->picture, [this] { state_->picture.set_surface(nullptr); });
    connect(&state_->picture, &PictureWindow::surface_shown, this, &Canvas::note_painted);
    connect(&state_->picture, &PictureWindow::lost, this, &Canvas::go_on_without_opengl, Qt::QueuedConnection);
    state_->announcer.setSingleShot(true);
    connect(&state_->announcer, &QTimer::timeout, this,
            [this] { emit frame_shown(std::exchange(state_->to_announce, nullptr)); });
}

Canvas::~Canvas() = default;

QOpenGLWidget& Canvas::picture() const { return state_->picture; }

void Canvas::keep_in_sight(QWidget& widget) { new Mirror(widget, state_->picture, *this); }

void Canvas::set_source(std::shared_ptr<const Image> source) {
    Scene& scene = state_->request.scene;
    if (source == scene.source) return;
    scene.source = std::move(source);
    scene.view.fit = true;
    set_tool(nullptr);
    scene_changed();
}

void Canvas::set_stack(Stack stack) {
    state_->stack = std::move(stack);
    show_stack();
}

void Canvas::show_stack() {
    Stack stack = state_->tool ? state_->tool->shown_stack(state_->stack) : state_->stack;
    if (stack == scene().stack) return;
    state_->request.scene.stack = std::move(stack);
    scene_changed();
}

void Canvas::set_tinted_step(std::optional<size_t> step) {
    if (std::exchange(state_->request.scene.tinted_step, step) != step) scene_changed();
}

void Canvas::set_colors(std::shared_ptr<const ColorTable> colors) {
    if (colors == scene().colors) return;
    state_->request.scene.colors = std::move(colors);
    scene_changed();
}

void Canvas::set_compare_mode(CompareMode mode) {
    View view = scene().view;
    view.compare = mode;
    set_view(view);
}

void Canvas::set_comparison(const Comparison& comparison) {
    if (std::exchange(state_->request.scene.comparison, comparison) != comparison) scene_changed();
}

void Canvas::set_difference_gain(float gain) {
    View view = scene().view;
    view.difference_gain = gain;
    set_view(view);
}

void Canvas::set_display_range(std::optional<ValueRange> range) {
    View view = scene().view;
    view.range = range.value_or(ValueRange());
    view.has_automatic_range = !range;
    set_view(view);
}

void Canvas::set_marking_clipping(bool marking) {
    View view = scene().view;
    view.marks_clipping = marking;
    set_view(view);
}

void Canvas::set_showing_original(bool showing) {
    if (std::exchange(state_->request.scene.show_original, showing) != showing) scene_changed();
}

const Scene& Canvas::scene() const { return state_->request.scene; }

void Canvas::zoom_to_fit() {
    View view = scene().view;
    view.fit = true;
    set_view(view);
}

void Canvas::set_zoom(double zoom) {
    const Navigation navigation = state_->navigation();
    set_view(navigation.zoomed(zoom, navigation.middle()));
}

void Canvas::zoom_in() { set_zoom(state_->navigation().next_zoom(1)); }
void Canvas::zoom_out() { set_zoom(state_->navigation().next_zoom(-1)); }
double Canvas::zoom() const { return state_->navigation().zoom(); }

FramePointer Canvas::frame() const { return state_->frame; }

bool Canvas::is_settled() const {
    const FramePointer& last = state_->frame;
    return last && !last->draft && last->request.generation >= state_->scene_generation &&
           state_->picture.is_up_to_date() && !state_->announcer.isActive();
}

QPointF Canvas::to_picture(QPointF widget_point) const {
    return state_->navigation().to_picture(widget_point * devicePixelRatio());
}

QPointF Canvas::to_widget(QPointF picture_point) const {
    return state_->navigation().to_screen(picture_point) / devicePixelRatio();
}

void Canvas::set_view(const View& view) {
    if (std::exchange(state_->request.scene.view, view) != view) scene_changed();
}

void Canvas::follow_size() {
    constexpr double checker_size = 8;
    const QSize pixels = size() * devicePixelRatio();
    View view = scene().view;
    view.width = pixels.width();
    view.height = pixels.height();
    view.checker_size = qRound(checker_size * devicePixelRatio());
    set_view(view);
}

void Canvas::scene_changed() {
    State& state = *state_;
    if (state.scene_generation <= state.request.generation) state.request.input_time = std::chrono::steady_clock::now();
    state.scene_generation = state.request.generation + 1;
    request_frame();

    const QSize size_before = state.picture_size();
    try {
        if (scene().source) state.sides = side_infos(scene());
    } catch (const UsageError&) {
        // The frame will say what is wrong.
    }
    if (state.tool && state.picture_size() != size_before) state.tool->reset(state.picture_size());
    update_marks();
    if (std::exchange(state.reported_zoom, zoom()) != zoom()) emit zoom_changed(zoom());
}

void Canvas::request_frame() {
    if (!std::exchange(state_->post_queued, true))
        QMetaObject::invokeMethod(this, &Canvas::post_request, Qt::QueuedConnection);
}

void Canvas::post_request() {
    state_->post_queued = false;
    ++state_->request.generation;
    if (state_->worker) state_->worker->post(state_->request);
}

void Canvas::receive(const FramePointer& frame) {
    State& state = *state_;
    const bool had_readout = state.frame && state.frame->readout;
    state.frame = frame;
    if (!frame->readout_only) {
        const bool same_source = state.shown && state.shown->request.scene.source == frame->request.scene.source;
        if (frame->surface || !same_source) state.shown = frame->surface ? frame : nullptr;
        state.to_paint = frame;
        state.picture.set_surface(state.shown ? state.shown->surface : nullptr);
        if (state.picture.is_lost()) update();
        update_marks();
    }
    if (!frame->draft && (had_readout || frame->readout)) emit readout_changed(frame->readout);
}

void Canvas::go_on_without_opengl() {
    State& state = *state_;
    state.inlay.value().withdraw();
    delete std::exchange(state.overlay, new CanvasOverlay(this));
    if (state.worker) state.worker->abandon_opengl();
    update_marks();
    update();
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    if (state_->picture.is_lost()) state_->picture.paint_on(*this);
}

void Canvas::note_painted() {
    if (!state_->to_paint) return;
    state_->to_announce = std::exchange(state_->to_paint, nullptr);
    state_->announcer.start();
    if (!state_->frame->surface) return;
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double, std::milli> latency = now - state_->frame->request.input_time;
    emit frame_painted(latency.count(), state_->rate.count(now));
}

void Canvas::update_marks() {
    const State& state = *state_;
    CanvasMarks marks;
    if (scene().source && scene().view.compare == CompareMode::wipe)
        marks.wipe = split_column(scene().view) / devicePixelRatio();
    if (state.tool && scene().source) {
        const QPointF origin = to_widget({0, 0});
        const QPointF pixel = to_widget({1, 1}) - origin;
        marks.tool = state.tool.get();
        marks.to_canvas = {pixel.x(), 0, 0, pixel.y(), origin.x(), origin.y()};
        marks.message = state.tool->measure();
    }
    if (state.shown && !state.shown->request.scene.view.range.is_whole()) {
        const auto [low, high] = state.shown->request.scene.view.range;
        const float full = state.shown->result.full_scale();
        marks.badge = tr("Display range %L1 to %L2; the data is unchanged")
                          .arg(low * full, 0, 'g', 5)
                          .arg(high * full, 0, 'g', 5);
        if (const auto& left = state.shown->request.scene.view.left_range) {
            const float left_full = state.shown->sides[0].info.full_scale();
            marks.badge = tr("Left: %L1 to %L2. Right: %3")
                              .arg(left->low * left_full, 0, 'g', 5)
                              .arg(left->high * left_full, 0, 'g', 5)
                              .arg(marks.badge);
        }
    }
    if (state.shown && state.shown->draft) marks.badge = tr("Draft");
    if (state.shown && state.shown->request.scene.show_original) marks.badge = tr("Original");
    if (state.frame && !state.frame->fault.isEmpty())
        marks.badge = tr("Shown with auto, because of %1").arg(state.frame->fault);
    if (state.frame && !state.frame->error.isEmpty()) {
        marks.badge = tr("Not up to date: %1").arg(state.frame->error);
    }
    state.overlay->set_marks(marks);
}

}  // namespace warpshop
