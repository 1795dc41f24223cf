#include "gpu/cpu/backend.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>

#include "gpu/core/error.h"

#include "gpu/cpu/parallel.h"

namespace warpshop::cpu {
namespace {

/// Calls `visit(offset, length)` for pieces of a buffer, on the threads that the filters use.
template <class Visit>
void for_each_piece(size_t bytes, const Visit& visit) {
    constexpr size_t piece = size_t{1} << 20U;
    tbb::parallel_for(size_t{0}, bytes, piece, [&](size_t offset) { visit(offset, std::min(piece, bytes - offset)); });
}

class CpuBackend final : public Backend {
public:
    std::string name() const override { return "CPU"; }
    Processor processor() const override { return Processor::cpu; }
    cuda::Context* gpu() override { return nullptr; }

    size_t pitch(const ImageInfo& info) const override { return info.row_bytes(); }
    Buffer allocate(size_t bytes) override { return allocate_host(bytes); }
    /// Free pages leave out the file cache, which gives way, so half of all memory is the better guess.
    size_t available_bytes() const override {
        return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE)) / 2;
    }
    void release_scratch() override { cache_filler_ = std::vector<uint8_t>(); }
    void upload(const ImageView& host, const ImageView& resident) override { copy_pixels(host, resident); }
    void download(const ImageView& resident, const ImageView& host) override { copy_pixels(resident, host); }
    /// On all threads, as the first write to a page costs more than the copy.
    void copy_part(const ImageView& from, const ImageView& to) override { copy_in_parallel(from, to); }

    void start(const Variant& variant, Job job) override {
        if (variant.processor() != Processor::cpu) {
            throw DeviceError(job.step.filter->id + ": variant " + variant.id + " cannot run on the CPU");
        }
        try {
            timed([&] { variant.run(job); });
        } catch (const std::bad_alloc&) {
            throw Error(job.step.filter->id + ": not enough memory");
        }
    }

    void copy(const std::byte* from, std::byte* to, size_t bytes) override {
        timed([&] {
            for_each_piece(bytes,
                           [&](size_t offset, size_t length) { std::memcpy(to + offset, from + offset, length); });
        });
    }

    void prepare_sample(CacheState cache) override {
        if (cache == CacheState::hot) return;
        constexpr long least = 16L << 20U;
        constexpr long most = 128L << 20U;
        constexpr size_t cache_line = 64;
        cache_filler_.resize(static_cast<size_t>(std::clamp(2 * sysconf(_SC_LEVEL3_CACHE_SIZE), least, most)));
        // A large memset would bypass the cache.
        for_each_piece(cache_filler_.size(), [&](size_t offset, size_t length) {
            for (size_t index = offset; index < offset + length; index += cache_line) ++cache_filler_[index];
        });
    }

    std::vector<Timing> finish() override { return std::exchange(timings_, {}); }

private:
    template <class Work>
    void timed(const Work& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
        timings_.push_back({Processor::cpu, elapsed.count()});
    }

    std::vector<Timing> timings_;
    std::vector<uint8_t> cache_filler_;
};

}  // namespace

std::unique_ptr<Backend> open_backend() { return std::make_unique<CpuBackend>(); }

}  // namespace warpshop::cpu
