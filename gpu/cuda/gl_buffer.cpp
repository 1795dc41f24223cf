#include "gpu/cuda/gl_buffer.h"

#include <cuda_gl_interop.h>

#include <algorithm>

#include "gpu/cuda/interop_error.h"

namespace warpshop::cuda {
namespace {

void check_interop(cudaError_t status, const char* action) {
    try {
        check(status, action);
    } catch (const DeviceError& error) {
        throw InteropError(error.what());
    }
}

bool draws_opengl(int device) {
    std::array<int, 16> devices{};
    unsigned count = 0;
    if (cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll) != cudaSuccess) {
        cudaGetLastError();  // Not to be blamed on a later call.
        return false;
    }
    return std::count(devices.begin(), devices.begin() + std::min<size_t>(count, devices.size()), device) != 0;
}

}  // namespace

void GlBuffer::Unregister::operator()(cudaGraphicsResource_t resource) const {
    report(cudaGraphicsUnregisterResource(resource), "unregister an OpenGL buffer");
}

GlBuffer::GlBuffer(Context& gpu, unsigned buffer) : gpu_(gpu) {
    gpu_.activate();
    if (!draws_opengl(gpu_.device())) throw InteropError("OpenGL draws on another device than CUDA");
    cudaGraphicsResource_t resource = nullptr;
    check_interop(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard),
                  "register an OpenGL buffer");
    resource_.reset(resource);
}

void GlBuffer::write(size_t bytes, const std::function<void(std::byte*)>& queue) {
    gpu_.activate();
    cudaGraphicsResource_t resource = resource_.get();
    check_interop(cudaGraphicsMapResources(1, &resource, gpu_.stream()), "map an OpenGL buffer");
    try {
        void* data = nullptr;
        size_t capacity = 0;
        check_interop(cudaGraphicsResourceGetMappedPointer(&data, &capacity, resource), "address an OpenGL buffer");
        if (capacity < bytes) throw InteropError("the OpenGL buffer is smaller than the view");
        queue(static_cast<std::byte*>(data));
    } catch (...) {
        report(cudaGraphicsUnmapResources(1, &resource, gpu_.stream()), "unmap an OpenGL buffer");
        throw;
    }
    check_interop(cudaGraphicsUnmapResources(1, &resource, gpu_.stream()), "unmap an OpenGL buffer");
}

}  // namespace warpshop::cuda
