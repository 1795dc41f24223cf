#include "gpu/core/pixel.h"
#include "gpu/cuda/sampling_aids.h"

namespace warpshop::cuda {
namespace {

__global__ void spin(Slice, long long cycles) {
    const long long start = clock64();
    while (clock64() - start < cycles) {
    }
}

__global__ void read_lines(Slice, const uint4* lines, size_t count) {
    const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (index >= count) return;
    // Volatile, as the compiler would drop a load whose value nobody uses.
    asm volatile("{ .reg .b32 a, b, c, d; ld.volatile.global.v4.u32 {a, b, c, d}, [%0]; }" ::"l"(lines + index));
}

}  // namespace

void hold_stream(Context& context) {
    constexpr long long cycles = 200'000;  // about 0.1 ms
    context.launch("spin", spin, {1, 1, dim3(1), cycles}, cycles);
}

void flush_cache(Context& context, const std::byte* filler, size_t bytes) {
    const size_t count = bytes / sizeof(uint4);
    context.launch("flush", read_lines, {static_cast<int>(divide_up(count, 256)), 1, dim3(256), 10},
                   reinterpret_cast<const uint4*>(filler), count);
}

KernelCode require_kernels() {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, spin), "load a kernel");
    return attributes.ptxVersion < attributes.binaryVersion ? KernelCode::compiled_by_driver : KernelCode::built_in;
}

}  // namespace warpshop::cuda
