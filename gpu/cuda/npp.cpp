#include "gpu/cuda/npp.h"

#include <dlfcn.h>

#include "gpu/core/error.h"
#include "gpu/cuda/device.h"

namespace warpshop::cuda {
namespace {

/// Never unloaded: NPP's own CUDA runtime cleans up at exit.
struct NppLibraries {
    std::vector<void*> handles;
    std::string problem;

    NppLibraries() {
        const std::string suffix = ".so." + std::to_string(CUDART_VERSION / 1000);
        for (const char* part : {"libnppc", "libnppial", "libnppicc", "libnppidei", "libnppif", "libnppig"}) {
            void* handle = dlopen((part + suffix).c_str(), RTLD_LAZY | RTLD_LOCAL);
            if (handle == nullptr) {
                problem = "NPP is not installed (" + (part + suffix) + " cannot be loaded)";
                return;
            }
            handles.push_back(handle);
        }
    }
};

const NppLibraries& npp_libraries() {
    static const NppLibraries libraries;
    return libraries;
}

}  // namespace

std::string npp_problem() { return npp_libraries().problem; }

void* npp::find_function(const std::string& name) {
    for (void* handle : npp_libraries().handles) {
        if (void* function = dlsym(handle, name.c_str())) return function;
    }
    throw Error("the installed NPP has no " + name);
}

npp::StreamContext npp::stream_context(const Context& context) {
    const cudaDeviceProp& card = context.properties();
    return {context.stream(),
            context.device(),
            card.multiProcessorCount,
            card.maxThreadsPerMultiProcessor,
            card.maxThreadsPerBlock,
            card.sharedMemPerBlock,
            card.major,
            card.minor,
            cudaStreamNonBlocking,
            0};
}

void npp::check_status(int status, const std::string& name) {
    // Positive values are warnings.
    if (status < 0) throw Error("NPP refused this picture: " + name + " returned " + std::to_string(status));
}

}  // namespace warpshop::cuda
