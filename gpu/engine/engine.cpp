#include "gpu/engine/engine.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "gpu/core/error.h"
#include "gpu/cpu/backend.h"
#include "gpu/cuda/device.h"
#include "gpu/engine/streaming.h"
#include "gpu/engine/variant_choice.h"

namespace warpshop {
namespace {

constexpr size_t most_cache_bytes = size_t{4} << 30U;
constexpr size_t most_region_bytes = size_t{1} << 30U;

}  // namespace

DeviceChoice parse_device(std::string_view text) {
    if (text == "auto") return {};
    if (text == "cpu") return {DeviceChoice::Kind::cpu};
    if (text == "cuda") return {DeviceChoice::Kind::cuda};
    constexpr std::string_view prefix = "cuda:";
    if (text.starts_with(prefix)) {
        int index = -1;
        const char* end = text.data() + text.size();
        if (std::from_chars(text.data() + prefix.size(), end, index).ptr == end && index >= 0) {
            return {DeviceChoice::Kind::cuda, index};
        }
    }
    throw UsageError("unknown device '" + std::string(text) + "'; the devices are auto, cpu, cuda and cuda:N");
}

Engine::Engine(const EngineOptions& options)
    : cuda_demanded_(options.device.kind == DeviceChoice::Kind::cuda),
      max_pixels_(options.max_pixels),
      cpu_(cpu::open_backend()) {
    if (options.device.kind == DeviceChoice::Kind::cpu) return;
    try {
        device_ = options.open_device ? options.open_device(options.device.index, options.memory_cap)
                                      : cuda::open_backend(options.device.index, options.memory_cap);
        streaming_ = open_streaming_backend(*device_, *cpu_);
    } catch (const DeviceError& error) {
        if (cuda_demanded_) throw;
        cpu_reason_ = error.what();
    }
}

Image Engine::apply(const Image& source, const Stack& stack, const std::stop_token& stop) {
    begin_single_run(stack, source.info());
    Image result;
    const auto upload = [&](Backend& gpu, const ImageView& resident) { gpu.upload(source.view(), resident); };
    const auto download = [&](Backend& gpu, const ImageView& resident) {
        result = Image(resident.info);
        gpu.download(resident, result.view());
    };
    recovering([&] {
        if (holder().gpu() != nullptr) return run_filled(source.info(), upload, stack, download, stop);
        result = run_in_host_memory(holder(), limits(), source, plan(stack, source.info()), stop);
    });
    return result;
}

void Engine::apply(const ImageInfo& source, const Transfer& fill, const Stack& stack, const Transfer& take,
                   const std::stop_token& stop, const std::optional<Part>& part) {
    begin_single_run(stack, source);
    recovering([&] { run_filled(source, fill, stack, take, stop, part); });
}

void Engine::begin_single_run(const Stack& stack, const ImageInfo& source) {
    // A variant that was never available is an error. One that is lost with the GPU is replaced later.
    make_plan(stack, source, processor(), max_pixels_);
    // The kept pictures go, but the buffers of the last single run serve the next picture of a batch.
    if (!std::exchange(runs_once_, true) || mode_ != Mode::cached) pipeline_.reset();
    last_source_.reset();
    mode_ = Mode::cached;
}

void Engine::run_filled(const ImageInfo& source, const Transfer& fill, const Stack& stack, const Transfer& take,
                        const std::stop_token& stop, const std::optional<Part>& part) {
    const auto fill_holder = [&](const ImageView& resident) { fill(holder(), resident); };
    pipeline().load(source, fill_holder, part ? std::optional(part->input) : std::nullopt);
    Graph graph;
    const auto wanted = part ? std::optional(part->output) : std::nullopt;
    take(holder(), pipeline().get(graph, plan(stack, source), wanted, stop).picture);
}

void Engine::with_pipeline(const std::shared_ptr<const Image>& source,
                           const std::function<void(Pipeline&, Backend&)>& work) {
    if (last_source_.lock() != source) release_memory();
    last_source_ = source;
    runs_once_ = false;
    recovering([&] {
        pipeline().load(source);
        work(pipeline(), holder());
    });
}

Limits Engine::limits() const {
    const size_t available = backend().available_bytes();
    const size_t cache_bytes = runs_once_ ? 0 : std::min(holder().available_bytes() / 2, most_cache_bytes);
    if (!device_) {
        const Limits once = Limits::of_a_cpu_run();
        return runs_once_ ? once : Limits{cache_bytes, cache_bytes, once.region_bytes};
    }
    // That leaves room for a chain's other pictures, and for a kernel's working memory, which is not declared.
    const size_t region_bytes = std::min(available / 8, most_region_bytes);
    if (mode_ == Mode::streamed) return {cache_bytes, region_bytes, region_bytes, 8, true};
    return mode_ == Mode::lean ? Limits{0, region_bytes, region_bytes / 2, 8}
                               : Limits{cache_bytes, available / 2, region_bytes, 3};
}

Pipeline& Engine::pipeline() {
    if (!pipeline_) pipeline_ = std::make_unique<Pipeline>(holder(), limits());
    return *pipeline_;
}

Plan Engine::plan(Stack stack, const ImageInfo& source) const {
    make_runnable(stack.steps, processor());
    return make_plan(stack, source, processor(), max_pixels_);
}

void Engine::release_memory() {
    last_source_.reset();
    enter(Mode::cached);
}

void Engine::enter(Mode mode) {
    mode_ = mode;
    pipeline_.reset();
    try {
        backend().finish();
        backend().release_scratch();
    } catch (const DeviceError& error) {
        if (cuda_demanded_) throw;
        close_device(error.what());
    }
}

void Engine::close_device(const std::string& reason) {
    if (before_closing_device) before_closing_device();
    pipeline_.reset();
    streaming_.reset();
    device_.reset();
    mode_ = Mode::cached;
    cpu_reason_ = reason;
}

void Engine::recovering(const std::function<void()>& work) {
    while (device_) {
        try {
            return work();
        } catch (const DeviceError& error) {
            if (dynamic_cast<const OutOfDeviceMemory*>(&error) != nullptr && mode_ != Mode::streamed) {
                enter(mode_ == Mode::cached ? Mode::lean : Mode::streamed);
            } else if (cuda_demanded_) {
                throw;
            } else {
                close_device(error.what());
            }
        }
    }
    work();
}

}  // namespace warpshop
