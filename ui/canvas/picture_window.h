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
    /// Why OpenGL failed to draw, or nothing.
    const QString& problem() const { return problem_; }

signals:
    /// After the buffer swap that shows the last surface set.
    void surface_shown();
    /// Sent while painting.
    void problem_changed();

protected:
    void initializeGL() override;
    void paintGL() override;

private:
    void release_gl();

    std::shared_ptr<Surface> surface_;
    enum class Progress { received, drawn, on_screen } progress_ = Progress::on_screen;
    std::unique_ptr<SurfacePainter> painter_;
    QString problem_;
    QMetaObject::Connection context_watch_;
};

}  // namespace warpshop
