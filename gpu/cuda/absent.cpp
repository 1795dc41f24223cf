#include "gpu/core/error.h"
#include "gpu/cuda/device.h"
#include "gpu/cuda/jpeg.h"
#include "gpu/cuda/user_code.h"
#include "gpu/select/arithmetic.h"

namespace warpshop::cuda {
namespace {
constexpr const char* not_built = "this program was built without CUDA";
}

std::vector<DeviceInfo> list_devices() { throw DeviceError(not_built); }
std::unique_ptr<Backend> open_backend(int /*index*/, size_t /*memory_cap*/) { throw DeviceError(not_built); }
Buffer allocate_mapped(size_t /*bytes*/) { throw DeviceError(not_built); }
std::string build_description() { return "built without CUDA"; }
int built_major_version() { return 0; }
std::string driver_version() { return {}; }
std::string npp_problem() { return not_built; }
std::string nvjpeg_problem() { return not_built; }
bool decode_jpeg(Context& /*gpu*/, std::span<const std::byte> /*file*/, Turn /*turn*/, const ImageView& /*upright*/) {
    throw DeviceError(not_built);
}
std::vector<std::byte> encode_jpeg(Context& /*gpu*/, const ImageView& /*picture*/, JpegSettings /*settings*/) {
    throw DeviceError(not_built);
}

int architecture_of(const Job& /*job*/) { throw DeviceError(not_built); }
void run_user_kernels(const Job& /*job*/, const sandbox::ProgramPointer& /*program*/) { throw DeviceError(not_built); }
void stop_sandboxing() {}
std::unique_ptr<sandbox::Runner> open_runner(int /*device*/) { throw DeviceError(not_built); }

}  // namespace warpshop::cuda

std::unique_ptr<warpshop::sam::Arithmetic> warpshop::sam::gpu_arithmetic(cuda::Context& /*gpu*/) {
    throw DeviceError(cuda::not_built);
}
