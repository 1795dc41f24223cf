#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "gpu/core/backend.h"
#include "gpu/filters/registry.h"

namespace warpshop::test {

/// A filter whose CUDA variants run its `cpu` code, so that a ScriptedBackend can run them.
inline Filter on_host(const char* id) {
    Filter filter = *find_filter(id);
    std::erase_if(filter.variants, [](const Variant& variant) { return variant.id == "npp"; });
    for (Variant& variant : filter.variants) {
        if (variant.processor() == Processor::cuda) variant.run = find_variant(filter, "cpu").run;
    }
    return filter;
}

/// Poses as a GPU. It computes on the host, and reports the times that a test gives it.
class ScriptedBackend : public Backend {
public:
    static constexpr double copy_milliseconds = 0.5;

    /// By variant; the others take 1 ms.
    std::map<std::string, double> milliseconds;
    /// Applied to each of those times.
    std::function<double(const Step&, double)> disturb = [](const Step&, double time) { return time; };
    /// `cold`, `hot`, `copy` and the ids of variants, as they happened.
    std::vector<std::string> log;
    size_t copied_bytes = 0;
    int allocations = 0;

    std::string name() const override { return "Scripted GPU"; }
    Processor processor() const override { return Processor::cuda; }
    cuda::Context* gpu() override { return nullptr; }
    size_t pitch(const ImageInfo& info) const override { return info.row_bytes() + 16; }
    Buffer allocate(size_t bytes) override {
        ++allocations;
        return allocate_host(bytes);
    }
    size_t available_bytes() const override { return size_t{1} << 30U; }
    void release_scratch() override {}
    void upload(const ImageView& host, const ImageView& resident) override { copy_pixels(host, resident); }
    void download(const ImageView& resident, const ImageView& host) override { copy_pixels(resident, host); }

    /// Every step is two launches, of a quarter and three quarters of its time.
    void start(const Variant& variant, Job job) override {
        log.push_back(variant.id);
        variant.run(job);
        const double time = disturb(job.step, milliseconds.try_emplace(variant.id, 1).first->second);
        timings_.push_back(
            {variant.processor(),
             time,
             {{"rows", time / 4, 256, 90, 32, 4096, 0.75}, {"columns", time * 3 / 4, 128, 8, 40, 0, 1}}});
    }
    void copy(const std::byte* from, std::byte* to, size_t bytes) override {
        log.emplace_back("copy");
        std::memcpy(to, from, bytes);
        copied_bytes = bytes;
        timings_.push_back({Processor::cuda, copy_milliseconds});
    }
    void prepare_sample(CacheState cache) override { log.emplace_back(cache == CacheState::cold ? "cold" : "hot"); }
    std::vector<Timing> finish() override { return std::exchange(timings_, {}); }

private:
    std::vector<Timing> timings_;
};

}  // namespace warpshop::test
