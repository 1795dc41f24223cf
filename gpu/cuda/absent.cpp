#include "gpu/core/error.h"
#include "gpu/cuda/device.h"

namespace warpshop::cuda {
namespace {
constexpr const char* not_built = "this program was built without CUDA";
}

std::vector<DeviceInfo> list_devices() { throw DeviceError(not_built); }
std::unique_ptr<Backend> open_backend(int /*index*/, size_t /*memory_cap*/) { throw DeviceError(not_built); }
Buffer allocate_mapped(size_t /*bytes*/) { throw DeviceError(not_built); }
std::string build_description() { return "built without CUDA"; }
std::string driver_version() { return {}; }
std::string npp_problem() { return not_built; }

}  // namespace warpshop::cuda
