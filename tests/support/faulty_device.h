#pragma once

#include <algorithm>
#include <atomic>

#include "gpu/core/error.h"
#include "gpu/cpu/backend.h"
#include "gpu/cuda/device.h"
#include "gpu/engine/engine.h"

namespace warpshop::test {

/// What a FaultyDevice has done, and is to do.
struct DeviceLog {
    std::atomic<int> runs = 0;
    std::atomic<int> allocations = 0;
    std::atomic<int> uploads = 0;
    std::atomic<size_t> held_bytes = 0;
    std::atomic<size_t> peak_bytes = 0;
    /// From this run on, every call fails, as after a real device error.
    std::atomic<int> failing_run = -1;
    std::atomic<bool> lost = false;
    /// Instead, that run's kernel writes to an address that does not exist. CUDA is then lost for the whole process.
    std::atomic<bool> crash_kernel = false;
};

/// A real GPU, or the CPU standing in for one, that keeps a log, runs out of memory and fails on demand.
class FaultyDevice : public Backend {
public:
    FaultyDevice(std::unique_ptr<Backend> inner, size_t cap, DeviceLog& log)
        : inner_(std::move(inner)), cap_(cap), log_(log) {}

    std::string name() const override { return "Test device"; }
    Processor processor() const override { return inner_->processor(); }
    cuda::Context* gpu() override { return inner_->gpu(); }
    /// Padded on the CPU too.
    size_t pitch(const ImageInfo& info) const override {
        return inner_->pitch(info) + (inner_->gpu() != nullptr ? 0 : 32);
    }
    size_t available_bytes() const override {
        return cap_ == 0 ? inner_->available_bytes() : std::min(inner_->available_bytes(), cap_ - log_.held_bytes);
    }

    Buffer allocate(size_t bytes) override {
        if (cap_ != 0 && log_.held_bytes + bytes > cap_) throw OutOfDeviceMemory("the test device is full");
        Buffer buffer = working().allocate(bytes);
        ++log_.allocations;
        log_.peak_bytes = std::max(log_.peak_bytes.load(), log_.held_bytes += bytes);
        auto release = [this, bytes, free = buffer.get_deleter()](std::byte* data) {
            free(data);
            log_.held_bytes -= bytes;
        };
        return {buffer.release(), release};
    }

    void start(const Variant& variant, Job job) override {
        if (log_.runs++ == log_.failing_run) {
            log_.lost = !log_.crash_kernel;
            if (log_.crash_kernel) job.output.data = nullptr;
        }
        working().start(variant, job);
    }

    void upload(const ImageView& host, const ImageView& resident) override {
        ++log_.uploads;
        working().upload(host, resident);
    }
    void download(const ImageView& resident, const ImageView& host) override { working().download(resident, host); }
    void copy_part(const ImageView& from, const ImageView& to) override { working().copy_part(from, to); }
    void release_scratch() override { working().release_scratch(); }
    void copy(const std::byte* from, std::byte* to, size_t bytes) override { working().copy(from, to, bytes); }
    void prepare_sample(CacheState cache) override { working().prepare_sample(cache); }
    std::vector<Timing> finish() override { return working().finish(); }

private:
    Backend& working() const {
        if (log_.lost) throw DeviceError("the test device is lost");
        return *inner_;
    }

    std::unique_ptr<Backend> inner_;
    size_t cap_;
    DeviceLog& log_;
};

/// For an engine whose device is a FaultyDevice over `processor`. The log must outlive the engine.
inline EngineOptions faulty_engine(Processor processor, DeviceLog& log, size_t memory_cap = 0) {
    return {.memory_cap = memory_cap, .open_device = [processor, &log](int index, size_t cap) {
                auto inner = processor == Processor::cuda ? cuda::open_backend(index, cap) : cpu::open_backend();
                return std::make_unique<FaultyDevice>(std::move(inner), cap, log);
            }};
}

}  // namespace warpshop::test
