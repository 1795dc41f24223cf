#include "gpu/engine/streaming.h"

#include <utility>

#include "gpu/core/error.h"
#include "gpu/cuda/device.h"

namespace warpshop {
namespace {

/// More would lock too much of the host's memory, and a launch that crosses the bus would near the watchdog.
constexpr size_t most_mapped_bytes = size_t{1} << 30U;

class StreamingBackend final : public Backend {
public:
    StreamingBackend(Backend& device, Backend& cpu) : device_(device), cpu_(cpu) {}

    std::string name() const override { return device_.name(); }
    Processor processor() const override { return device_.processor(); }
    cuda::Context* gpu() override { return nullptr; }

    size_t pitch(const ImageInfo& info) const override { return cpu_.pitch(info); }
    Buffer allocate(size_t bytes) override { return cpu_.allocate(bytes); }
    size_t available_bytes() const override { return cpu_.available_bytes(); }
    void release_scratch() override { device_.release_scratch(); }
    void upload(const ImageView& host, const ImageView& resident) override { cpu_.upload(host, resident); }
    void download(const ImageView& resident, const ImageView& host) override { cpu_.download(resident, host); }

    void start(const Variant& variant, Job job) override {
        const bool is_for_device = variant.processor() == device_.processor();
        if (is_for_device && (run_on_device(variant, job, false) || run_on_device(variant, job, true))) return;
        const bool on_cpu = variant.processor() == Processor::cpu;
        cpu_.start(on_cpu ? variant : fastest_variant(*job.step.filter, Processor::cpu), job);
        timings_.push_back(cpu_.finish().back());
    }

    void copy(const std::byte* from, std::byte* to, size_t bytes) override {
        cpu_.copy(from, to, bytes);
        timings_.push_back(cpu_.finish().back());
    }
    void prepare_sample(CacheState cache) override { cpu_.prepare_sample(cache); }
    std::vector<Timing> finish() override { return std::exchange(timings_, {}); }

private:
    /// False if memory runs out.
    bool run_on_device(const Variant& variant, Job job, bool in_mapped_memory) {
        std::vector<ImageView> views{job.output, job.input};
        views.insert(views.end(), job.others.begin(), job.others.end());
        size_t bytes = 0;
        for (const ImageView& view : views) bytes += view.info.bytes();
        if (in_mapped_memory && (device_.gpu() == nullptr || bytes > most_mapped_bytes)) return false;

        std::vector<Buffer> buffers;
        try {
            for (ImageView& view : views) {
                if (view.data == nullptr) continue;
                const size_t pitch = device_.pitch(view.info);
                const size_t size = pitch * view.info.height;
                buffers.push_back(in_mapped_memory ? cuda::allocate_mapped(size) : device_.allocate(size));
                const ImageView host = std::exchange(view, {buffers.back().get(), pitch, view.info});
                if (&view != views.data()) device_.upload(host, view);
            }
            const ImageView result = std::exchange(job.output, views[0]);
            job.input = views[1];
            job.others = std::span(views).subspan(2);
            device_.start(variant, job);
            timings_.push_back(device_.finish().back());
            device_.download(job.output, result);
            return true;
        } catch (const OutOfDeviceMemory&) {
            device_.finish();
            device_.release_scratch();
            return false;
        }
    }

    Backend& device_;
    Backend& cpu_;
    std::vector<Timing> timings_;
};

}  // namespace

std::unique_ptr<Backend> open_streaming_backend(Backend& device, Backend& cpu) {
    return std::make_unique<StreamingBackend>(device, cpu);
}

}  // namespace warpshop
