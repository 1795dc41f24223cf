#include "ui/canvas/picture_window.h"

#include <QOpenGLContext>
#include <utility>

#include "gpu/present/presenter.h"

namespace warpshop {

PictureWindow::PictureWindow() {
    setWindowTitle(tr("Picture"));
    connect(this, &QOpenGLWidget::frameSwapped, this, [this] {
        if (progress_ != Progress::drawn) return;
        progress_ = Progress::on_screen;
        emit surface_shown();
    });
}

PictureWindow::~PictureWindow() {
    disconnect(context_watch_);
    release_gl();
}

void PictureWindow::set_surface(std::shared_ptr<Surface> surface) {
    surface_ = std::move(surface);
    progress_ = Progress::received;
    update();
}

void PictureWindow::initializeGL() {
    painter_ = std::make_unique<SurfacePainter>();
    context_watch_ = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &PictureWindow::release_gl);
}

void PictureWindow::release_gl() {
    makeCurrent();
    painter_.reset();
    doneCurrent();
}

void PictureWindow::paintGL() {
    QString problem;
    try {
        painter_->paint(surface_, size() * devicePixelRatio());
    } catch (const InteropError& error) {
        problem = QString::fromUtf8(error.what());
    }
    if (std::exchange(problem_, problem) != problem) emit problem_changed();
    if (progress_ == Progress::received) progress_ = Progress::drawn;
}

}  // namespace warpshop
