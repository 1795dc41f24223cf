#include "gpu/cuda/module.h"

#include <dlfcn.h>

#include <bit>

#include "gpu/core/error.h"
#include "gpu/core/pixel.h"

namespace warpshop::cuda {
namespace {

void* driver_symbol(const char* name) {
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    void* symbol = driver == nullptr ? nullptr : dlsym(driver, name);
    if (symbol == nullptr) throw Error(std::string("the NVIDIA driver has no ") + name);
    return symbol;
}

/// Not linked, so that the programs start with no driver.
#define WARPSHOP_DRIVER(name)                                                                \
    [] {                                                                                     \
        static const auto found = reinterpret_cast<decltype(&(name))>(driver_symbol(#name)); \
        return found;                                                                        \
    }()

template <class Failure>
void check_driver(CUresult status, const std::string& lead) {
    if (status == CUDA_SUCCESS) return;
    const char* cause = nullptr;
    WARPSHOP_DRIVER(cuGetErrorString)(status, &cause);
    throw Failure(lead + ": " + (cause == nullptr ? "unknown error" : cause));
}

CUmodule load_module(const std::string& code) {
    CUmodule module = nullptr;
    check_driver<KernelFault>(WARPSHOP_DRIVER(cuModuleLoadData)(&module, code.c_str()), "the driver cannot load it");
    return module;
}

int attribute_of(CUfunction kernel, CUfunction_attribute attribute) {
    int value = 0;
    check_driver<Error>(WARPSHOP_DRIVER(cuFuncGetAttribute)(&value, attribute, kernel), "cannot query a kernel");
    return value;
}

/// `threads` keeps the declared width where it fills whole rows of it.
sandbox::Launch shape_launch(const sandbox::Kernel& kernel, const Step& step, const ImageInfo& output) {
    constexpr unsigned most_grid_rows = 65535;
    std::array block = kernel.block;
    if (step.threads != 0) {
        block = block[1] > 1 && step.threads % block[0] == 0 ? std::array{block[0], step.threads / block[0]}
                                                             : std::array{step.threads, 1};
    }
    const auto blocks_along = [&](int pixels, size_t axis) {
        return static_cast<unsigned>(divide_up(divide_up(pixels, kernel.pixels_per_thread.at(axis)), block.at(axis)));
    };
    sandbox::Launch launch{sandbox::to_text(kernel.symbol),
                           {blocks_along(output.width, 0), blocks_along(output.height, 1)},
                           {static_cast<unsigned>(block[0]), static_cast<unsigned>(block[1])},
                           static_cast<unsigned>(kernel.shared_bytes)};
    if (kernel.blocks != 0) launch.grid = {static_cast<unsigned>(step.blocks != 0 ? step.blocks : kernel.blocks), 1};
    if (launch.grid[1] > most_grid_rows) throw UsageError("the picture is taller than a grid of 65535 rows of blocks");
    return launch;
}

void require_pixels(const sandbox::Kernel& kernel, const char* verb, int bytes, const ImageInfo& picture) {
    if (bytes == 0 || bytes == picture.pixel_bytes()) return;
    throw UsageError(kernel.name + ' ' + verb + " pixels of " + std::to_string(bytes) + " bytes, but here they are " +
                     std::string(format_name(picture.format)) + ", of " + std::to_string(picture.pixel_bytes()));
}

cudaTextureObject_t texture_over(Context& context, const sandbox::Order& order, std::byte* base) {
    const sandbox::Plane& plane = order.planes[0];
    const bool is_linear = order.texture == sandbox::TextureFilter::linear;
    return context.texture({base + plane.offset, plane.pitch, {plane.width, plane.height, plane.format}},
                           {.filter = is_linear ? cudaFilterModeLinear : cudaFilterModePoint, .normalized = is_linear});
}

}  // namespace

Module::Module(const std::string& code)
    : module_(load_module(code), [](CUmodule module) {
          WARPSHOP_DRIVER(cuModuleUnload)
          (module);
      }) {}

CUfunction Module::function(const sandbox::Launch& launch) const {
    CUfunction kernel = nullptr;
    check_driver<KernelFault>(WARPSHOP_DRIVER(cuModuleGetFunction)(&kernel, module_.get(), launch.symbol.data()),
                              "the driver cannot load it");
    return kernel;
}

void* Module::variable(const char* name) const {
    CUdeviceptr address = 0;
    check_driver<Error>(WARPSHOP_DRIVER(cuModuleGetGlobal_v2)(&address, nullptr, module_.get(), name),
                        "cannot find a variable");
    return std::bit_cast<void*>(address);
}

sandbox::KernelFacts Module::prepare(const Context& context, const sandbox::Launch& launch) const {
    CUfunction kernel = function(launch);
    const auto threads = static_cast<int>(launch.block[0] * launch.block[1]);
    const auto dynamic_bytes = static_cast<int>(launch.shared_bytes);
    sandbox::KernelFacts facts{
        attribute_of(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS),
        static_cast<size_t>(attribute_of(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)) + launch.shared_bytes,
        static_cast<size_t>(attribute_of(kernel, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES))};
    context.require_fit(threads, attribute_of(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), facts.shared_bytes);
    if (dynamic_bytes > attribute_of(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)) {
        check_driver<UsageError>(
            WARPSHOP_DRIVER(cuFuncSetAttribute)(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, dynamic_bytes),
            "cannot reserve shared memory");
    }
    check_driver<Error>(WARPSHOP_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(
                            &facts.blocks_per_multiprocessor, kernel, threads, launch.shared_bytes),
                        "cannot compute occupancy");
    return facts;
}

void Module::launch(Context& context, const sandbox::Order& order, size_t index, std::byte* base) const {
    const sandbox::Launch& shape = order.launches.at(index);
    sandbox::PlaneArgument input(order.planes.at(index), base);
    sandbox::PlaneArgument output(order.planes.at(index + 1), base);
    sandbox::PlaneArgument source(order.planes[0], base);
    if (order.texture != sandbox::TextureFilter::none) source.texture = texture_over(context, order, base);
    if (index == 0) input = source;
    sandbox::ParameterBytes parameters = order.parameters;
    // The driver reads only as many of these as the kernel has.
    std::array<void*, 4> arguments{&input, &output, parameters.data(), &source};
    CUfunction kernel = function(shape);
    context.timeline().record_launch({}, [&] {
        check_driver<UsageError>(
            WARPSHOP_DRIVER(cuLaunchKernel)(kernel, shape.grid[0], shape.grid[1], 1, shape.block[0], shape.block[1], 1,
                                            shape.shared_bytes, context.stream(), arguments.data(), nullptr),
            "the launch does not fit this device");
    });
}

sandbox::Order order_for(const Job& job, const sandbox::Program& program) {
    const sandbox::Kernel& first = program.kernels.front();
    const sandbox::Kernel& last = program.kernels.back();
    require_pixels(first, "reads", first.input_bytes, job.input.info);
    require_pixels(last, "writes", last.output_bytes, job.output.info);

    sandbox::Order order{.launch_count = program.kernels.size(),
                         .parameters = sandbox::pack_parameters(job.step, job.input.info),
                         .texture = program.texture};
    if (job.watch != nullptr) order.filling = job.watch->filling;
    if (program.texture != sandbox::TextureFilter::none &&
        std::max(job.input.info.width, job.input.info.height) > 65000)
        throw UsageError("a texture takes no side over 65000 pixels");
    order.planes[0] = sandbox::plane_of(job.input.info, 0, device_pitch(job.input.info));
    for (size_t index = 0; index < order.launch_count; ++index) {
        const sandbox::Kernel& kernel = program.kernels[index];
        order.launches.at(index) = shape_launch(kernel, job.step, job.output.info);
        sandbox::Plane& plane = order.planes.at(index + 1);
        plane = sandbox::plane_of(job.output.info, 0, device_pitch(job.output.info));
        if (&kernel == &last) break;
        plane.pixel_bytes = kernel.output_bytes;
        plane.pitch = round_up<size_t>(plane.row_bytes(), 128);
    }
    return order;
}

}  // namespace warpshop::cuda
