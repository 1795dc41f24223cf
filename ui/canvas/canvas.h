#pragma once

#include <QOpenGLWidget>

#include "app/render/render_worker.h"

class QSinglePointEvent;

namespace warpshop {

class Tool;
struct Touch;

/// Shows the worker's frames, and asks for a new one whenever the scene or the view changes.
/// The wheel zooms at the pointer; dragging and the arrow keys pan. Holding backslash anywhere in the window shows
/// the original. Shift and the arrow keys move the wipe.
class Canvas : public QWidget {
    Q_OBJECT

public:
    /// The worker must outlive every event that the canvas gets; either may be destroyed first.
    explicit Canvas(RenderWorker& worker, QWidget* parent = nullptr);
    ~Canvas() override;

    /// What the user sees of the canvas. It is a window of its own, laid over this widget, which takes the input.
    QOpenGLWidget& picture() const;
    /// For a widget that floats over the canvas, where the picture's window would hide it.
    void keep_in_sight(QWidget& widget);

    /// Changes made in one turn of the event loop become one request. Another source is fitted to the window.
    void set_source(std::shared_ptr<const Image> source);
    void set_stack(Stack stack);
    void set_tinted_step(std::optional<size_t> step);
    void set_colors(std::shared_ptr<const ColorTable> colors);
    void set_compare_mode(CompareMode mode);
    void set_comparison(const Comparison& comparison);
    void set_difference_gain(float gain);
    /// With nothing, it follows the picture's values.
    void set_display_range(std::optional<ValueRange> range);
    void set_marking_clipping(bool marking);
    void set_showing_original(bool showing);
    const Scene& scene() const;

    void zoom_to_fit();
    /// 1 is one device pixel for each pixel of the picture.
    void set_zoom(double zoom);
    void zoom_in();
    void zoom_out();
    double zoom() const;

    /// Null pans, as it does again after Escape or when the tool has finished. The middle button always pans.
    void set_tool(Tool* tool);
    Tool* tool() const;

    /// The frame last received, or null.
    FramePointer frame() const;
    /// The exact frame of the present scene has been painted.
    bool is_settled() const;
    /// Between the widget's coordinates and those of the picture shown (the right side, when comparing).
    QPointF to_picture(QPointF widget_point) const;
    QPointF to_widget(QPointF picture_point) const;

signals:
    void zoom_changed(double zoom);
    void tool_changed();
    /// Nothing when the pointer is off the picture.
    void readout_changed(const std::optional<warpshop::PixelReadout>& readout);
    /// For the panels that describe a frame: after its picture is on the screen, which they would otherwise delay.
    void frame_shown(const warpshop::FramePointer& frame);
    /// After each new picture reaches the screen. The rate is 0 until frames follow each other closely.
    void frame_painted(double latency_ms, double frames_per_second);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void tabletEvent(QTabletEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    struct State;

    void show_stack();
    void scene_changed();
    void request_frame();
    void post_request();
    void receive(const FramePointer& frame);
    void go_on_without_opengl();
    void note_painted();
    void set_view(const View& view);
    void follow_size();
    void update_marks();

    // In canvas_input.cpp.
    void point_at(std::optional<QPointF> position);
    bool is_on_wipe(QPointF position) const;
    void move_wipe(double fraction);
    void zoom_by(double factor, QPointF position);
    void update_cursor(QPointF position);
    Touch touch_at(QPointF position, Qt::KeyboardModifiers modifiers = {}) const;
    Touch touch_of(const QSinglePointEvent& event) const;
    void press(QSinglePointEvent& event);
    void move_pointer(const QSinglePointEvent& event);
    void release(const QSinglePointEvent& event);
    bool is_tool_key(const QKeyEvent& event) const;

    std::unique_ptr<State> state_;
};

}  // namespace warpshop
