#include "gpu/cuda/context.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "gpu/core/error.h"
#include "gpu/core/pixel.h"
#include "gpu/cuda/device.h"
#include "gpu/cuda/gpu_sandbox.h"
#include "gpu/cuda/jpeg_codec.h"

namespace warpshop::cuda {
namespace {

constexpr int max_grid_rows = 65535;
// About 40 ms of a laptop's multiprocessor.
constexpr double slice_work_per_multiprocessor = 3e9;

/// Lets a large card stand in for the smallest that Warpshop supports, a GTX 1650.
void clamp_to_turing(cudaDeviceProp& card) {
    card.major = 7;
    card.minor = 5;
    card.sharedMemPerBlockOptin = std::min<size_t>(card.sharedMemPerBlockOptin, 64 << 10);
    card.multiProcessorCount = std::min(card.multiProcessorCount, 14);
    const std::string name = std::string(card.name) + " as a GTX 1650";
    std::strncpy(card.name, name.c_str(), sizeof card.name - 1);
}

cudaDeviceProp select_device(int device) {
    check(cudaSetDevice(device), "select the device");
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device), "query the device");
    const char* limits = std::getenv("WARPSHOP_CUDA_LIMITS");
    if (limits != nullptr && std::string_view(limits) == "turing") clamp_to_turing(properties);
    return properties;
}

/// The card's own count of resident blocks is known; this finds which of its limits gives that count.
OccupancyLimit limit_of(const cudaDeviceProp& card, int threads, const sandbox::KernelFacts& facts) {
    const int blocks = facts.blocks_per_multiprocessor;
    if (blocks * threads == card.maxThreadsPerMultiProcessor) return OccupancyLimit::none;
    if (blocks >= card.maxBlocksPerMultiProcessor ||
        (blocks + 1) * round_up(threads, card.warpSize) > card.maxThreadsPerMultiProcessor) {
        return OccupancyLimit::block_size;
    }
    const size_t block_bytes = round_up<size_t>(facts.shared_bytes + card.reservedSharedMemPerBlock, 128);
    return (blocks + 1) * block_bytes > card.sharedMemPerMultiprocessor ? OccupancyLimit::shared_memory
                                                                        : OccupancyLimit::registers;
}

}  // namespace

Context::Context(int device, size_t memory_cap)
    : device_(device),
      properties_(select_device(device)),
      has_tensor_cores_(card_has_tensor_cores(10 * properties_.major + properties_.minor, properties_.name)),
      stream_(make_stream()),
      memory_(memory_cap),
      timeline_(stream_.get()) {}

Context::~Context() = default;

int Context::architecture() const {
    int major = 0;
    int minor = 0;
    check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device_), "query the device");
    check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device_), "query the device");
    return 10 * major + minor;
}

GpuSandbox& Context::sandbox() {
    if (!sandbox_) sandbox_ = std::make_unique<GpuSandbox>(*this);
    return *sandbox_;
}

JpegCodec& Context::jpeg_codec() {
    if (!jpeg_codec_) jpeg_codec_ = std::make_unique<JpegCodec>(*this);
    return *jpeg_codec_;
}

void Context::activate() const { check(cudaSetDevice(device_), "select the device"); }

void Context::synchronize() const { check(cudaStreamSynchronize(stream()), "run a kernel"); }

void Context::require_fit(int threads, int most_threads, size_t shared_bytes) const {
    if (threads > most_threads) {
        throw UsageError("threads: this device runs at most " + std::to_string(most_threads) +
                         " threads a block of this kernel");
    }
    if (shared_bytes > properties_.sharedMemPerBlockOptin) {
        throw UsageError("this kernel asks for " + std::to_string(shared_bytes) +
                         " bytes of shared memory a block, and this device has " +
                         std::to_string(properties_.sharedMemPerBlockOptin));
    }
}

void Context::copy_rows(const ImageView& from, const ImageView& to) const {
    check(cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, from.info.row_bytes(), from.info.height,
                            cudaMemcpyDefault, stream()),
          "copy a picture");
}

void Context::copy_and_wait(const std::byte* from, std::byte* to, size_t bytes) const {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copy");
    synchronize();
}

LaunchTiming Context::describe_launch(std::string name, int threads, int64_t blocks, const KernelFacts& facts) const {
    return {.kernel = std::move(name),
            .threads = threads,
            .blocks = blocks,
            .registers = facts.registers,
            .shared_bytes = facts.shared_bytes,
            .occupancy = 1.0 * facts.blocks_per_multiprocessor * threads / properties_.maxThreadsPerMultiProcessor,
            .limit = limit_of(properties_, threads, facts),
            .resident_blocks = facts.blocks_per_multiprocessor * properties_.multiProcessorCount,
            .local_bytes = facts.local_bytes};
}

// This also loads the kernel, which would otherwise happen between the events of its first launch.
const Context::KernelFacts& Context::describe(const void* kernel, int threads, size_t shared_bytes) {
    const std::tuple key(kernel, threads, shared_bytes);
    if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;

    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
    require_fit(threads, attributes.maxThreadsPerBlock, attributes.sharedSizeBytes + shared_bytes);
    if (shared_bytes > static_cast<size_t>(attributes.maxDynamicSharedSizeBytes)) {
        check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shared_bytes)),
              "reserve shared memory");
    }
    KernelFacts facts{attributes.numRegs, attributes.sharedSizeBytes + shared_bytes, attributes.localSizeBytes};
    check(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&facts.blocks_per_multiprocessor, kernel, threads, shared_bytes),
        "compute occupancy");
    return kernels_.emplace(key, facts).first->second;
}

void Context::launch_slices(const char* name, const void* kernel, const Grid& grid, void** arguments) {
    const int threads = static_cast<int>(grid.block.x * grid.block.y);
    const KernelFacts& facts = describe(kernel, threads, grid.shared_bytes);
    // A part of a warp costs as much as a whole one.
    const int lanes = (threads + properties_.warpSize - 1) / properties_.warpSize * properties_.warpSize;
    const double row_work = grid.thread_work * lanes * grid.columns;
    const double affordable_rows = slice_work_per_multiprocessor * properties_.multiProcessorCount / row_work;
    const int slice_rows = static_cast<int>(std::clamp<double>(affordable_rows, 1, max_grid_rows));

    timeline_.record_launch(describe_launch(name, threads, int64_t{grid.columns} * grid.rows, facts), [&] {
        for (Slice slice{0}; slice.first_row < grid.rows; slice.first_row += slice_rows) {
            arguments[0] = &slice;
            const dim3 blocks(grid.columns, std::min(slice_rows, grid.rows - slice.first_row));
            check(cudaLaunchKernel(kernel, blocks, grid.block, arguments, grid.shared_bytes, stream()),
                  "launch a kernel");
        }
    });
}

std::byte* Context::scratch(size_t slot, size_t bytes) {
    Scratch& scratch = scratch_[slot];
    if (bytes > scratch.bytes) {
        synchronize();
        scratch = {};
        scratch = {memory_.allocate(bytes), bytes};
    }
    return scratch.buffer.get();
}

ImageView Context::scratch_image(size_t slot, const ImageInfo& info) {
    const size_t pitch = device_pitch(info);
    return {scratch(slot, pitch * info.height), pitch, info};
}

const std::byte* Context::upload_bytes(size_t slot, std::span<const std::byte> bytes) {
    // With room to spare, as a stroke grows with each move.
    std::byte* resident = scratch(slot, std::bit_ceil(bytes.size()));
    if (bytes.empty()) return resident;
    timeline_.record_launch({.kernel = "upload"}, [&] {
        // The call returns once it has read pageable memory, so the values need not outlive it.
        check(cudaMemcpyAsync(resident, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream()), "upload values");
    });
    return resident;
}

const float* Context::keep(const LookUpTable& table) {
    constexpr size_t most_tables = 33;
    if (table.count == 0) return nullptr;
    const auto found = std::ranges::find(tables_, table.serial, [](const auto& kept) { return kept.first; });
    if (found != tables_.end()) {
        tables_.splice(tables_.begin(), tables_, found);
    } else {
        Buffer copy = memory_.allocate(table.count * sizeof(float));
        copy_and_wait(reinterpret_cast<const std::byte*>(table.entries), copy.get(), table.count * sizeof(float));
        tables_.emplace_front(table.serial, std::move(copy));
        if (tables_.size() > most_tables) tables_.pop_back();
    }
    return reinterpret_cast<const float*>(tables_.front().second.get());
}

cudaTextureObject_t Context::texture(const ImageView& image, const Sampling& sampling) {
    if (!texture_ || !texture_->shows(image, sampling)) {
        synchronize();
        texture_.emplace(image, sampling);
    }
    return texture_->handle();
}

void Context::release_scratch() {
    synchronize();
    texture_.reset();
    scratch_.clear();
    tables_.clear();
    jpeg_codec_.reset();
    if (sandbox_) sandbox_->release_memory();
}

}  // namespace warpshop::cuda
