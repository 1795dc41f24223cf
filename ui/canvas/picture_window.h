#pragma once

#include <QOpenGLWidget>

#include "ui/canvas/surface_painter.h"

namespace warpshop {

/// Puts a frame's pixels on the screen.
class PictureWindow : public QOpenGLWidget {
    Q_OBJECT

public:
    PictureWindow();
    ~PictureWindow() override;

    /// Null shows the backdrop alone.
    void set_surface(std::shared_ptr<Surface> surface);
    bool is_up_to_date() const { return progress_ == Progress::on_screen; }
    bool is_lost() const { return is_lost_; }
    /// Once it is lost, a plain widget shows its surface, in that widget's paint event.
    void paint_on(QWidget& widget);

signals:
    /// After the buffer swap that shows the last surface set.
    void surface_shown();
    /// OpenGL has failed, as after a reset of the driver. Sent once, while painting.
    void lost();

protected:
    void initializeGL() override;
    void paintGL() override;
    void paintEvent(QPaintEvent* event) override;

private:
    void release_gl();
    void give_up();
    void note_on_screen();

    std::shared_ptr<Surface> surface_;
    enum class Progress { received, drawn, on_screen } progress_ = Progress::on_screen;
    std::unique_ptr<SurfacePainter> painter_;
    bool is_lost_ = false;
    QMetaObject::Connection context_watch_;
};

}  // namespace warpshop
