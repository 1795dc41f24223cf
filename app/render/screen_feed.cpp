#include "app/render/screen_feed.h"

#include <QCoreApplication>
#include <QOffscreenSurface>

namespace warpshop {

ScreenFeed::ScreenFeed(QOffscreenSurface* offscreen) {
    if (offscreen == nullptr) return;
    context_.setShareContext(QOpenGLContext::globalShareContext());
    context_.setFormat(QOpenGLContext::globalShareContext()->format());
    // It stays current: CUDA cannot map a buffer from a thread that has no context.
    if (!context_.create() || !context_.makeCurrent(offscreen)) return;
    gl_renderer_ = QString::fromUtf8(reinterpret_cast<const char*>(context_.functions()->glGetString(GL_RENDERER)));
}

ScreenFeed::~ScreenFeed() {
    detach();
    surfaces_.for_each([](Surface& surface) { surface.texture.reset(); });
}

void ScreenFeed::attach(Backend& backend, bool allow_interop) {
    if (&backend == backend_) return;
    detach();
    presenter_ = make_presenter(backend);
    backend_ = &backend;
    if (backend.processor() == Processor::cpu) return;

    constexpr std::pair first_with_fences(3, 2);
    if (is_abandoned_) {
        abandon_opengl();
    } else if (!allow_interop) {
        use_host_copy(QCoreApplication::translate("ScreenFeed", "interop is switched off"));
    } else if (gl_renderer_.isEmpty() || context_.shareContext() == nullptr) {
        use_host_copy(QCoreApplication::translate("ScreenFeed", "OpenGL offers no shared context for a second thread"));
    } else if (context_.format().version() < first_with_fences) {
        use_host_copy(QCoreApplication::translate("ScreenFeed", "OpenGL is older than version 3.2"));
    } else {
        try {
            share_buffer({1, 1});
            path_ = DisplayPath::interop;
        } catch (const InteropError& error) {
            use_host_copy(QString::fromUtf8(error.what()));
        }
    }
}

void ScreenFeed::detach() {
    shared_.reset();
    pixel_buffer_.destroy();
    presenter_.reset();
    backend_ = nullptr;
    path_ = DisplayPath::cpu;
    reason_.clear();
}

void ScreenFeed::abandon_opengl() {
    is_abandoned_ = true;
    if (backend_ != nullptr && backend_->processor() != Processor::cpu)
        use_host_copy(QCoreApplication::translate("ScreenFeed", "OpenGL has failed, so the window draws without it"));
}

std::shared_ptr<Surface> ScreenFeed::draw(const Composition& composition) {
    if (path_ == DisplayPath::interop) {
        try {
            return draw_shared(composition);
        } catch (const InteropError& error) {
            use_host_copy(QString::fromUtf8(error.what()));
        }
    }
    std::shared_ptr<Surface> surface = surfaces_.borrow();
    const ImageInfo info{composition.view.width, composition.view.height, PixelFormat::rgba8};
    if (surface->pixels.info() != info) surface->pixels = Image(info);
    surface->in_texture = false;
    presenter_->draw(composition, surface->pixels);
    return surface;
}

void ScreenFeed::share_buffer(QSize size) {
    shared_.reset();
    pixel_buffer_.destroy();
    pixel_buffer_.setUsagePattern(QOpenGLBuffer::StreamDraw);
    if (!pixel_buffer_.create() || !pixel_buffer_.bind()) throw InteropError("OpenGL failed to make a pixel buffer");
    pixel_buffer_.allocate(static_cast<int>(ImageInfo{size.width(), size.height(), PixelFormat::rgba8}.bytes()));
    pixel_buffer_.release();
    check_gl("make a pixel buffer");
    shared_ = presenter_->share(pixel_buffer_.bufferId());
    pixel_buffer_size_ = size;
}

std::shared_ptr<Surface> ScreenFeed::draw_shared(const Composition& composition) {
    const QSize size(composition.view.width, composition.view.height);
    if (size != pixel_buffer_size_) share_buffer(size);
    shared_->draw(composition);

    std::shared_ptr<Surface> surface = surfaces_.borrow();
    if (!surface->texture || surface->texture->size() != size) surface->texture = std::make_unique<ScreenTexture>(size);
    surface->in_texture = true;
    surface->texture->begin_turn();
    if (!pixel_buffer_.bind()) throw InteropError("OpenGL failed to bind a pixel buffer");
    surface->texture->fill(nullptr);
    pixel_buffer_.release();
    surface->texture->end_turn();
    return surface;
}

void ScreenFeed::use_host_copy(const QString& reason) {
    shared_.reset();
    pixel_buffer_.destroy();
    path_ = DisplayPath::host_copy;
    reason_ = reason;
}

}  // namespace warpshop
