#include "ui/canvas/picture_window.h"

#include <QOpenGLContext>
#include <QPainter>
#include <utility>

#include "gpu/present/presenter.h"

namespace warpshop {

PictureWindow::PictureWindow() {
    setWindowTitle(tr("Picture"));
    connect(this, &QOpenGLWidget::frameSwapped, this, &PictureWindow::note_on_screen);
}

void PictureWindow::note_on_screen() {
    if (progress_ != Progress::drawn) return;
    progress_ = Progress::on_screen;
    emit surface_shown();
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
    if (!painter_) return give_up();
    try {
        painter_->paint(surface_, size() * devicePixelRatio());
    } catch (const InteropError&) {
        return give_up();
    }
    if (progress_ == Progress::received) progress_ = Progress::drawn;
}

void PictureWindow::paintEvent(QPaintEvent* event) {
    QOpenGLWidget::paintEvent(event);
    // Qt calls no paintGL for a context that it cannot make current.
    if (context() != nullptr && !context()->isValid()) give_up();
}

void PictureWindow::give_up() {
    if (!std::exchange(is_lost_, true)) emit lost();
}

void PictureWindow::paint_on(QWidget& widget) {
    QPainter painter(&widget);
    painter.fillRect(widget.rect(), QColor(backdrop_level, backdrop_level, backdrop_level));
    if (surface_ && surface_->in_texture) return;
    if (surface_) {
        const ImageView pixels = surface_->pixels.view();
        const QImage image(pixels.row<const uchar>(0), pixels.info.width, pixels.info.height,
                           static_cast<qsizetype>(pixels.pitch), QImage::Format_RGBX8888);
        QRectF place({}, QSizeF(image.size()) / widget.devicePixelRatio());
        place.moveCenter(QRectF(widget.rect()).center());
        painter.drawImage(place, image);
    }
    if (progress_ == Progress::received) progress_ = Progress::drawn;
    QMetaObject::invokeMethod(this, &PictureWindow::note_on_screen, Qt::QueuedConnection);
}

}  // namespace warpshop
