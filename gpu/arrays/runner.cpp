#include "gpu/arrays/runner.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <utility>

#include "gpu/arrays/chunks.h"
#include "gpu/arrays/one_pass.h"
#include "gpu/core/error.h"
#include "gpu/cuda/queueing.h"
#include "gpu/engine/engine.h"
#include "gpu/masks/extent.h"

namespace warpshop::arrays {
namespace {

struct Run {
    const Stack& stack;
    /// Of the whole pictures.
    ImageInfo info;
    std::optional<Part> part;
    const Batch& source;
    const Batch& result;

    /// Calls `read(holder, array, resident)` and `write(holder, resident, array)` for each picture.
    template <class Read, class Write>
    void on(Engine& engine, const Read& read, const Write& write) const {
        for (size_t index = 0; index < source.count; ++index) {
            engine.apply(
                info,
                [&](Backend& holder, const ImageView& resident) { read(holder, source.picture(index), resident); },
                stack,
                [&](Backend& holder, const ImageView& resident) { write(holder, resident, result.picture(index)); }, {},
                part);
        }
    }
};

/// An engine, which keeps its buffers for the next run. It lasts as long as the program, so that no stream or memory
/// pool is destroyed while work is queued on it.
class Worker {
public:
    virtual ~Worker() = default;

    /// Whether it could begin at once, and so would make no stream wait for another's work.
    virtual bool suits(const Place& place) const = 0;
    virtual void perform(const Run& run, const Place& place) = 0;
    virtual void release_memory() = 0;
};

class HostWorker final : public Worker {
public:
    bool suits(const Place& place) const override { return !place.device; }

    void perform(const Run& run, const Place& /*place*/) override {
        constexpr size_t most_kept_bytes = size_t{128} << 20U;
        run.on(
            engine_, [](Backend& /*cpu*/, const Strided& from, const ImageView& to) { read_on_cpu(from, to); },
            [](Backend& /*cpu*/, const ImageView& from, const Strided& to) { write_on_cpu(from, to); });
        if (std::max(run.source.first.info.bytes(), run.result.first.info.bytes()) > most_kept_bytes) release_memory();
    }

    void release_memory() override { engine_.release_memory(); }

private:
    Engine engine_{{.device = {DeviceChoice::Kind::cpu}, .max_pixels = any_pixels}};
};

#ifdef WARPSHOP_HAS_CUDA
class GpuWorker final : public Worker {
public:
    explicit GpuWorker(int device)
        : engine_({{DeviceChoice::Kind::cuda, device}, 0, any_pixels, cuda::open_queueing_backend}),
          turns_(*engine_.backend().gpu()) {}

    bool suits(const Place& place) const override {
        return place.device == engine_.backend().index() && (place.stream == stream_ || turns_.has_finished());
    }

    void perform(const Run& run, const Place& place) override {
        stream_ = place.stream;
        turns_.take(place.stream, [&] {
            if (!run.part && run_one_pass(engine_.backend(), run.stack, run.source, run.result)) return;
            run.on(
                engine_,
                [](Backend& holder, const Strided& from, const ImageView& to) {
                    read_on_gpu(gpu_of(holder), from, to);
                },
                [](Backend& holder, const ImageView& from, const Strided& to) {
                    write_on_gpu(gpu_of(holder), from, to);
                });
        });
    }

    void release_memory() override {
        const cuda::SelectedDevice selected(engine_.backend().index());
        // The buffers are then freed at once, and not in their turn.
        turns_.take(std::nullopt, [] {});
        engine_.release_memory();
    }

private:
    /// An engine that is short of memory offers the host's, where these arrays are not.
    static cuda::Context& gpu_of(Backend& holder) {
        cuda::Context* gpu = holder.gpu();
        if (gpu == nullptr) throw OutOfDeviceMemory("not enough free GPU memory for the picture and its result");
        return *gpu;
    }

    Engine engine_;
    cuda::Turns turns_;
    std::optional<uintptr_t> stream_;
};
#endif

class IdleWorkers {
public:
    /// Null if none suits.
    std::unique_ptr<Worker> take(const Place& place) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find_if(workers_, [&](const auto& worker) { return worker->suits(place); });
        if (found == workers_.end()) return nullptr;
        std::unique_ptr<Worker> worker = std::move(*found);
        workers_.erase(found);
        return worker;
    }

    void give_back(std::unique_ptr<Worker> worker) {
        const std::scoped_lock lock(mutex_);
        workers_.push_front(std::move(worker));
    }

    std::list<std::unique_ptr<Worker>> take_all() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(workers_, {});
    }

private:
    std::mutex mutex_;
    /// The last used first.
    std::list<std::unique_ptr<Worker>> workers_;
};

IdleWorkers& idle_workers() {
    // Never destroyed, as CUDA may have shut down by then.
    static auto* const idle = new IdleWorkers;
    return *idle;
}

template <class Kind, class... Arguments>
void perform_with(const Run& run, const Place& place, const Arguments&... arguments) {
    std::unique_ptr<Worker> worker = idle_workers().take(place);
    if (!worker) worker = std::make_unique<Kind>(arguments...);
    try {
        worker->perform(run, place);
    } catch (...) {
        worker->release_memory();
        idle_workers().give_back(std::move(worker));
        throw;
    }
    idle_workers().give_back(std::move(worker));
}

void perform(const Run& run, const Place& place) {
    if (!place.device) return perform_with<HostWorker>(run, place);
#ifdef WARPSHOP_HAS_CUDA
    const cuda::SelectedDevice selected(*place.device);
    if (place.stream) cuda::refuse_capture(*place.stream);
    perform_with<GpuWorker>(run, place, *place.device);
#else
    throw DeviceError("the array is on a GPU, and Warpshop was built without CUDA");
#endif
}

void refuse_needs_of_application(std::span<const Step> steps) {
    for (const Step& step : steps) {
        if (!step.enabled) continue;
        if (step.filter->needs_application) {
            throw UsageError(step.filter->id +
                             ": it needs the application's fonts or codecs; run it in the window or with warpshop-cli");
        }
        refuse_needs_of_application(step.members);
    }
}

void require_shape(const ImageInfo& given, const ImageInfo& wanted) {
    if (given.width != wanted.width || given.height != wanted.height || given.depth() != wanted.depth() ||
        array_channels(given) != array_channels(wanted))
        throw UsageError("an array does not have the size, channels or depth that its place calls for");
}

}  // namespace

ImageInfo result_of(const Stack& stack, const ImageInfo& source) {
    check_limits(stack.steps);
    refuse_needs_of_application(stack.steps);
    masks::check_hiding(stack.steps, source);
    return result_info(stack, source, std::max<uint64_t>(default_max_pixels, source.pixels()));
}

void run(const Stack& stack, const Batch& source, const Batch& result, const Place& place,
         const std::optional<Chunk>& chunk) {
    if (source.count != result.count) throw UsageError("the batches of the source and the result differ in length");
    const ImageInfo& given = source.first.info;
    if (!chunk) {
        require_shape(result.first.info, result_of(stack, given));
        return perform({stack, given, {}, source, result}, place);
    }
    const ImageInfo whole = with_size(given, chunk->whole_width, chunk->whole_height);
    const auto& [input, output] = chunk->part;
    const Chunked chunked(stack, whole, place.processor());
    require_shape(given, with_size(whole, input.width(), input.height()));
    require_shape(result.first.info, with_size(result_of(stack, whole), output.width(), output.height()));
    if (!Rect::of(whole).contains(input) || !input.contains(output) || !input.contains(chunked.needs(output)))
        throw UsageError("a chunk lacks a part of its margin");
    perform({chunked.stack(), whole, chunk->part, source, result}, place);
}

void release_memory() {
    for (std::unique_ptr<Worker>& worker : idle_workers().take_all()) {
        worker->release_memory();
        idle_workers().give_back(std::move(worker));
    }
}

}  // namespace warpshop::arrays
