#pragma once

#include <QOpenGLExtraFunctions>
#include <QSize>

#include "gpu/core/image.h"

namespace warpshop {

/// Throws InteropError, naming `action`, if an OpenGL call has failed since the last check.
void check_gl(const char* action);

/// An `rgba8` texture, shown pixel for pixel. A context of the application's share group must be current whenever
/// it is used or freed.
class ScreenTexture {
public:
    explicit ScreenTexture(QSize size);
    ~ScreenTexture();
    ScreenTexture(const ScreenTexture&) = delete;
    ScreenTexture& operator=(const ScreenTexture&) = delete;

    GLuint id() const { return id_; }
    QSize size() const { return size_; }
    /// From host memory; with null, from the pixel buffer that is bound.
    void fill(const void* pixels) const;

    /// Two contexts take turns: each waits for the fence that the other left, and leaves its own.
    void begin_turn();
    void end_turn();

private:
    QSize size_;
    GLuint id_ = 0;
    GLsync fence_ = nullptr;
};

/// A frame's pixels, top row first: in a texture of the worker's after interop, and otherwise in host memory.
struct Surface {
    bool in_texture = false;
    std::unique_ptr<ScreenTexture> texture;
    Image pixels;
};

}  // namespace warpshop
