#include "ui/canvas/surface_painter.h"

#include <QMatrix4x4>
#include <QOpenGLContext>

#include "gpu/present/presenter.h"

namespace warpshop {

void SurfacePainter::paint(const std::shared_ptr<Surface>& surface, QSize size) {
    QOpenGLFunctions& gl = *QOpenGLContext::currentContext()->functions();
    constexpr float gray = backdrop_level / 255.F;
    gl.glClearColor(gray, gray, gray, 1);
    gl.glClear(GL_COLOR_BUFFER_BIT);
    check_gl("clear the canvas");
    if (!surface) return;
    if (!blitter_.create()) throw InteropError("OpenGL failed to compile a shader");

    ScreenTexture& texture = surface->in_texture ? *surface->texture : upload(surface);
    // While the window is being resized, the last frame has another size.
    const QSize margin = size - texture.size();
    gl.glViewport(margin.width() / 2, margin.height() / 2, texture.size().width(), texture.size().height());
    if (surface->in_texture) texture.begin_turn();
    blitter_.bind();
    blitter_.blit(texture.id(), QMatrix4x4(), QOpenGLTextureBlitter::OriginTopLeft);
    blitter_.release();
    if (surface->in_texture) texture.end_turn();
    check_gl("draw the picture");
}

ScreenTexture& SurfacePainter::upload(const std::shared_ptr<Surface>& surface) {
    if (uploaded_.lock() == surface) return *host_copy_;
    const QSize size(surface->pixels.info().width, surface->pixels.info().height);
    if (!host_copy_ || host_copy_->size() != size) host_copy_ = std::make_unique<ScreenTexture>(size);
    host_copy_->fill(surface->pixels.view().data);
    uploaded_ = surface;
    return *host_copy_;
}

}  // namespace warpshop
