#pragma once

#include <array>
#include <list>
#include <map>
#include <optional>
#include <tuple>

#include "gpu/core/look_up_table.h"
#include "gpu/cuda/memory.h"
#include "gpu/cuda/texture.h"
#include "gpu/cuda/timeline.h"
#include "gpu/sandbox/protocol.h"

namespace warpshop::cuda {

class GpuSandbox;
class JpegCodec;

/// Every kernel's first parameter. A tall or slow grid is launched in slices of rows, which keeps it
/// within the 65535 rows that a grid may have and far from a desktop's watchdog.
struct Slice {
    int first_row;
#ifdef __CUDACC__
    /// Use in place of blockIdx.y.
    __device__ int block_y() const { return first_row + static_cast<int>(blockIdx.y); }
#endif
};

/// Not an aggregate, since CUDA 12.0 gives the value after a skipped designator to the member that was skipped.
struct Grid {
    Grid(int block_columns, int block_rows, dim3 threads, double work, size_t dynamic_shared_bytes = 0)
        : columns(block_columns),
          rows(block_rows),
          block(threads),
          thread_work(work),
          shared_bytes(dynamic_shared_bytes) {}

    int columns;
    int rows;
    dim3 block;
    /// A rough count of the instructions that one thread runs.
    double thread_work;
    size_t shared_bytes;
};
static_assert(!std::is_aggregate_v<Grid>);

/// One device and one stream on it, with the working memory that kernels share.
class Context {
public:
    Context(int device, size_t memory_cap);
    ~Context();

    int device() const { return device_; }
    /// The real one, also where the limits are clamped: 90 for sm_90.
    int architecture() const;
    const cudaDeviceProp& properties() const { return properties_; }
    /// Without them, matrix instructions are emulated and slow.
    bool has_tensor_cores() const { return has_tensor_cores_; }
    cudaStream_t stream() const { return stream_.get(); }
    Memory& memory() { return memory_; }
    const Memory& memory() const { return memory_; }
    Timeline& timeline() { return timeline_; }
    /// Its child process starts at the first use.
    GpuSandbox& sandbox();
    /// Made at the first use.
    JpegCodec& jpeg_codec();
    /// Makes this the calling thread's device.
    void activate() const;
    void synchronize() const;
    /// These two copy between any kinds of memory, and are not timed.
    void copy_rows(const ImageView& from, const ImageView& to) const;
    void copy_and_wait(const std::byte* from, std::byte* to, size_t bytes) const;

    /// Throws UsageError, with nothing launched, if a block does not fit the card.
    template <class... Parameters>
    void launch(const char* name, void (*kernel)(Slice, Parameters...), const Grid& grid,
                std::type_identity_t<Parameters>... arguments) {
        std::array<void*, 1 + sizeof...(Parameters)> addresses{nullptr, &arguments...};
        launch_slices(name, reinterpret_cast<const void*>(kernel), grid, addresses.data());
    }

    /// Throws UsageError unless a block of so many threads, of the kernel's `most_threads`, fits the card.
    void require_fit(int threads, int most_threads, size_t shared_bytes) const;
    LaunchTiming describe_launch(std::string name, int threads, int64_t blocks,
                                 const sandbox::KernelFacts& facts) const;

    /// How many blocks of this kernel the whole device runs at once.
    template <class... Parameters>
    int resident_blocks(void (*kernel)(Slice, Parameters...), int threads, size_t shared_bytes) {
        return describe(reinterpret_cast<const void*>(kernel), threads, shared_bytes).blocks_per_multiprocessor *
               properties_.multiProcessorCount;
    }

    /// Working memory that is kept and only grows. It holds until the same slot is asked for again.
    std::byte* scratch(size_t slot, size_t bytes);
    ImageView scratch_image(size_t slot, const ImageInfo& info);
    /// Copies values into a scratch slot, for the launches that follow. The copy is timed like a launch.
    template <class T>
    const T* upload(size_t slot, const std::vector<T>& values) {
        return reinterpret_cast<const T*>(upload_bytes(slot, std::as_bytes(std::span(values))));
    }
    /// The device's copy of a table, which is uploaded only once. It holds while 32 others are asked for.
    const float* keep(const LookUpTable& table);
    /// Holds until the next call.
    cudaTextureObject_t texture(const ImageView& image, const Sampling& sampling);
    void release_scratch();

    /// Set from the preparation of a sample until it is finished.
    std::optional<CacheState> sample_cache;

private:
    using KernelFacts = sandbox::KernelFacts;
    struct Scratch {
        Buffer buffer;
        size_t bytes = 0;
    };

    const KernelFacts& describe(const void* kernel, int threads, size_t shared_bytes);
    const std::byte* upload_bytes(size_t slot, std::span<const std::byte> bytes);
    void launch_slices(const char* name, const void* kernel, const Grid& grid, void** arguments);

    int device_;
    cudaDeviceProp properties_;
    bool has_tensor_cores_;
    Stream stream_;
    Memory memory_;
    Timeline timeline_;
    std::map<size_t, Scratch> scratch_;
    /// By serial, the last used first.
    std::list<std::pair<uint64_t, Buffer>> tables_;
    std::optional<Texture> texture_;
    std::map<std::tuple<const void*, int, size_t>, KernelFacts> kernels_;
    std::unique_ptr<GpuSandbox> sandbox_;
    std::unique_ptr<JpegCodec> jpeg_codec_;
};

}  // namespace warpshop::cuda
