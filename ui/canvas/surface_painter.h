#pragma once

#include <QOpenGLTextureBlitter>

#include "app/render/surface.h"

namespace warpshop {

/// Draws the worker's surfaces pixel for pixel. The canvas's context must be current whenever it is used or freed.
class SurfacePainter {
public:
    /// Clears a framebuffer of `size`, and draws the surface, if there is one, in its middle. Throws InteropError.
    void paint(const std::shared_ptr<Surface>& surface, QSize size);

private:
    ScreenTexture& upload(const std::shared_ptr<Surface>& surface);

    QOpenGLTextureBlitter blitter_;
    std::unique_ptr<ScreenTexture> host_copy_;
    /// What `host_copy_` holds.
    std::weak_ptr<Surface> uploaded_;
};

}  // namespace warpshop
