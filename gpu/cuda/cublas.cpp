#include "gpu/cuda/cublas.h"

#include <dlfcn.h>

#include "gpu/core/error.h"

namespace warpshop::cuda {
namespace {

/// The library is never unloaded: its own CUDA runtime cleans up at exit.
template <class... Arguments>
auto cublas_function(const char* name) {
    static const std::string file = "libcublas.so." + std::to_string(CUDART_VERSION / 1000);
    void* const library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* const function = library == nullptr ? nullptr : dlsym(library, name);
    if (function == nullptr) throw DeviceError("cuBLAS is not installed (" + file + " cannot be loaded)");
    return reinterpret_cast<int (*)(Arguments...)>(function);
}

void check_cublas(int status, const char* action) {
    if (status != 0) throw DeviceError(std::string("cuBLAS cannot ") + action + ": status " + std::to_string(status));
}

}  // namespace

Cublas::Cublas(const Context& gpu) : handle_(nullptr, cublas_function<void*>("cublasDestroy_v2")) {
    void* handle = nullptr;
    check_cublas(cublas_function<void**>("cublasCreate_v2")(&handle), "start");
    handle_.reset(handle);
    check_cublas(cublas_function<void*, cudaStream_t>("cublasSetStream_v2")(handle, gpu.stream()), "take a stream");
}

void Cublas::multiply(const Product& product) const {
    static const auto sgemm =
        cublas_function<void*, int, int, int, int, int, const float*, const float*, int, int64_t, const float*, int,
                        int64_t, const float*, float*, int, int64_t, int>("cublasSgemmStridedBatched");
    const auto& [left, right, transposes_right, out, rows, columns, depth, count, adds] = product;
    const float scale = 1;
    const float kept = adds ? 1 : 0;
    // It reads matrices by columns, and so sees each transposed.
    check_cublas(
        sgemm(handle_.get(), transposes_right ? 1 : 0, 0, columns, rows, depth, &scale, right.data, right.stride,
              right.step, left.data, left.stride, left.step, &kept, out.data, out.stride, out.step, count),
        "multiply");
}

}  // namespace warpshop::cuda
