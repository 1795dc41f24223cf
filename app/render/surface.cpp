#include "app/render/surface.h"

#include <QOpenGLContext>
#include <utility>

#include "gpu/present/presenter.h"

namespace warpshop {
namespace {

QOpenGLExtraFunctions& current_gl() { return *QOpenGLContext::currentContext()->extraFunctions(); }

}  // namespace

void check_gl(const char* action) {
    const GLenum error = current_gl().glGetError();
    if (error == GL_NO_ERROR) return;
    throw InteropError(std::string("OpenGL failed to ") + action + ": error 0x" +
                       QString::number(error, 16).toStdString());
}

ScreenTexture::ScreenTexture(QSize size) : size_(size) {
    QOpenGLExtraFunctions& gl = current_gl();
    gl.glGenTextures(1, &id_);
    gl.glBindTexture(GL_TEXTURE_2D, id_);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        gl.glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        gl.glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
    gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size.width(), size.height(), 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    gl.glBindTexture(GL_TEXTURE_2D, 0);
    try {
        check_gl("make a texture");
    } catch (const InteropError&) {
        gl.glDeleteTextures(1, &id_);
        throw;
    }
}

ScreenTexture::~ScreenTexture() {
    // A context that is lost has taken its objects with it.
    if (QOpenGLContext::currentContext() == nullptr) return;
    if (fence_ != nullptr) current_gl().glDeleteSync(fence_);
    current_gl().glDeleteTextures(1, &id_);
}

void ScreenTexture::fill(const void* pixels) const {
    QOpenGLExtraFunctions& gl = current_gl();
    gl.glBindTexture(GL_TEXTURE_2D, id_);
    gl.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width(), size_.height(), GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    gl.glBindTexture(GL_TEXTURE_2D, 0);
    check_gl("fill a texture");
}

void ScreenTexture::begin_turn() {
    if (fence_ == nullptr) return;
    constexpr GLuint64 patience_nanoseconds = 5'000'000'000;
    const GLenum outcome = current_gl().glClientWaitSync(fence_, 0, patience_nanoseconds);
    current_gl().glDeleteSync(std::exchange(fence_, nullptr));
    check_gl("wait for a fence");
    if (outcome == GL_TIMEOUT_EXPIRED) throw InteropError("OpenGL did not finish a frame in five seconds");
}

void ScreenTexture::end_turn() {
    fence_ = current_gl().glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    // Another context would wait for ever on a fence that has not been sent.
    current_gl().glFlush();
    check_gl("set a fence");
}

}  // namespace warpshop
