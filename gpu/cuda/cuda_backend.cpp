#include <chrono>

#include "gpu/core/error.h"
#include "gpu/cuda/clocks.h"
#include "gpu/cuda/context.h"
#include "gpu/cuda/device.h"
#include "gpu/cuda/queueing.h"
#include "gpu/cuda/sampling_aids.h"
#include "gpu/cuda/staging.h"

namespace warpshop::cuda {
namespace {

class CudaBackend : public Backend {
public:
    CudaBackend(int index, size_t memory_cap) : context_(index, memory_cap) {}

    std::string name() const override { return context_.properties().name; }
    Processor processor() const override { return Processor::cuda; }
    bool compiles_on_first_use() const override { return code_ == KernelCode::compiled_by_driver; }
    int index() const override { return context_.device(); }
    int architecture() const override { return architecture_; }
    std::optional<Clocks> clocks() override { return read_clocks(context_.device()); }
    Context* gpu() override {
        context_.activate();
        return &context_;
    }

    size_t pitch(const ImageInfo& info) const override { return device_pitch(info); }
    Buffer allocate(size_t bytes) override { return gpu()->memory().allocate(bytes); }
    size_t available_bytes() const override {
        context_.activate();
        return context_.memory().available_bytes();
    }
    void release_scratch() override {
        gpu()->release_scratch();
        cache_filler_.reset();
    }

    void upload(const ImageView& host, const ImageView& resident) override {
        context_.activate();
        staging_.upload(host, resident);
    }
    void download(const ImageView& resident, const ImageView& host) override {
        context_.activate();
        staging_.download(resident, host);
    }
    void copy_part(const ImageView& from, const ImageView& to) override {
        context_.activate();
        staging_.start_copy(from, to);
    }

    void start(const Variant& variant, Job job) override {
        if (variant.processor() == Processor::cpu) return run_on_host(variant, job);
        job.gpu = gpu();
        context_.timeline().record_step([&] { variant.run(job); });
    }

    void copy(const std::byte* from, std::byte* to, size_t bytes) override {
        Timeline& timeline = gpu()->timeline();
        timeline.record_step([&] {
            timeline.record_launch({.kernel = "cudaMemcpyAsync"}, [&] {
                check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, context_.stream()), "copy");
            });
        });
    }

    void prepare_sample(CacheState cache) override {
        context_.activate();
        if (cache == CacheState::cold) {
            // Twice the cache, as it does not always evict its oldest line.
            const size_t bytes = 2 * static_cast<size_t>(context_.properties().l2CacheSize);
            if (!cache_filler_) cache_filler_ = allocate(bytes);
            flush_cache(context_, cache_filler_.get(), bytes);
        }
        hold_stream(context_);
        context_.sample_cache = cache;
    }

    std::vector<Timing> finish() override {
        context_.sample_cache.reset();
        gpu()->synchronize();
        return context_.timeline().take();
    }

private:
    void run_on_host(const Variant& variant, const Job& job) {
        if (host_input_.info() != job.input.info) host_input_ = Image(job.input.info);
        if (host_output_.info() != job.output.info) host_output_ = Image(job.output.info);
        download(job.input, host_input_.view());
        std::vector<Image> copies;
        std::vector<ImageView> others;
        for (const ImageView& other : job.others) {
            others.push_back(copies.emplace_back(other.info).view());
            download(other, others.back());
        }
        const auto began = std::chrono::steady_clock::now();
        variant.run({host_input_.view(), host_output_.view(), job.step, nullptr, job.stop, others});
        const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - began;
        upload(host_output_.view(), job.output);
        context_.timeline().add({Processor::cpu, elapsed.count()});
    }

    Context context_;
    KernelCode code_ = require_kernels();
    int architecture_ = context_.architecture();
    Staging staging_{context_.stream()};
    Buffer cache_filler_;
    Image host_input_;
    Image host_output_;
};

class QueueingBackend final : public CudaBackend {
public:
    QueueingBackend(int index, size_t memory_cap) : CudaBackend(index, memory_cap), pool_(make_pool(index)) {}

    Buffer allocate(size_t bytes) override {
        cudaStream_t stream = gpu()->stream();
        void* data = nullptr;
        check(cudaMallocFromPoolAsync(&data, bytes, pool_.get(), stream), "allocate GPU memory");
        return {static_cast<std::byte*>(data),
                [stream](std::byte* owned) { report(cudaFreeAsync(owned, stream), "free GPU memory"); }};
    }
    void release_scratch() override {
        CudaBackend::release_scratch();
        check(cudaMemPoolTrimTo(pool_.get(), 0), "free GPU memory");
    }

    void start(const Variant& variant, Job job) override {
        if (variant.processor() == Processor::cpu) return CudaBackend::start(variant, job);
        job.gpu = gpu();
        variant.run(job);
    }
    /// Only steps on the CPU have left a timing.
    std::vector<Timing> finish() override { return gpu()->timeline().take(); }

private:
    struct PoolDeleter {
        void operator()(cudaMemPool_t pool) const { report(cudaMemPoolDestroy(pool), "destroy a memory pool"); }
    };
    using Pool = std::unique_ptr<CUmemPoolHandle_st, PoolDeleter>;

    /// It keeps what is freed, until it is trimmed.
    static Pool make_pool(int index) {
        cudaMemPoolProps properties{};
        properties.allocType = cudaMemAllocationTypePinned;
        properties.location.type = cudaMemLocationTypeDevice;
        properties.location.id = index;
        cudaMemPool_t handle = nullptr;
        check(cudaMemPoolCreate(&handle, &properties), "create a memory pool");
        Pool pool(handle);
        uint64_t kept_bytes = UINT64_MAX;
        check(cudaMemPoolSetAttribute(handle, cudaMemPoolAttrReleaseThreshold, &kept_bytes), "create a memory pool");
        return pool;
    }

    Pool pool_;
};

void require_device(int index) {
    const size_t count = list_devices().size();
    if (index < 0 || static_cast<size_t>(index) >= count) {
        throw DeviceError("there is no CUDA device " + std::to_string(index) + "; the last is " +
                          std::to_string(count - 1));
    }
}

}  // namespace

std::unique_ptr<Backend> open_backend(int index, size_t memory_cap) {
    require_device(index);
    return std::make_unique<CudaBackend>(index, memory_cap);
}

std::unique_ptr<Backend> open_queueing_backend(int index, size_t memory_cap) {
    require_device(index);
    return std::make_unique<QueueingBackend>(index, memory_cap);
}

}  // namespace warpshop::cuda
