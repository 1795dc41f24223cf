#pragma once

#include <QOpenGLBuffer>
#include <QOpenGLContext>

#include "app/render/frame.h"
#include "app/render/lending_pool.h"
#include "app/render/surface.h"
#include "gpu/present/presenter.h"

class QOffscreenSurface;

namespace warpshop {

/// Brings a backend's pictures onto surfaces for the canvas: through a pixel buffer that CUDA shares with OpenGL
/// where it can, and through host memory where it cannot. It lives on the worker's thread, with a context of its own.
class ScreenFeed {
public:
    /// Null where there is no OpenGL.
    explicit ScreenFeed(QOffscreenSurface* offscreen);
    ~ScreenFeed();

    /// Finds the path from this backend, unless it is attached already. Detach it before it closes.
    void attach(Backend& backend, bool allow_interop);
    void detach();
    /// From now on, all surfaces are in host memory.
    void abandon_opengl();

    /// Of the attached backend.
    Presenter& presenter() const { return *presenter_; }
    DisplayPath path() const { return path_; }
    /// Why a GPU's pixels go through a host copy.
    const QString& reason() const { return reason_; }
    const QString& gl_renderer() const { return gl_renderer_; }

    std::shared_ptr<Surface> draw(const Composition& composition);

private:
    void share_buffer(QSize size);
    std::shared_ptr<Surface> draw_shared(const Composition& composition);
    void use_host_copy(const QString& reason);

    QOpenGLContext context_;
    QString gl_renderer_;
    bool is_abandoned_ = false;
    LendingPool<Surface> surfaces_;
    Backend* backend_ = nullptr;
    DisplayPath path_ = DisplayPath::cpu;
    QString reason_;
    std::unique_ptr<Presenter> presenter_;
    QOpenGLBuffer pixel_buffer_{QOpenGLBuffer::PixelUnpackBuffer};
    QSize pixel_buffer_size_;
    std::unique_ptr<SharedBuffer> shared_;
};

}  // namespace warpshop
