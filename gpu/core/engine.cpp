#include "gpu/core/engine.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "gpu/core/error.h"
#include "gpu/core/miniature.h"
#include "gpu/core/tiles.h"
#include "gpu/cpu/backend.h"
#include "gpu/cuda/device.h"

namespace warpshop {
namespace {

constexpr size_t most_cache_bytes = size_t{4} << 30U;

/// Refuses a stack before any of it has run.
void check_steps(std::span<const Step> steps, ImageInfo info, const Backend& backend, uint64_t max_pixels) {
    for (const Step& step : steps) {
        if (!step.enabled) continue;
        const ImageInfo output = output_info(step, info, max_pixels);
        choose_variant(step, info, backend);
        info = output;
    }
}

/// Holds two pictures at a time. In host memory the last step writes the result in place.
Image run_once(Backend& backend, const Image& source, std::span<const Step> steps, const std::stop_token& stop) {
    auto remaining = std::ranges::count_if(steps, &Step::enabled);
    const bool on_host = backend.gpu() == nullptr;
    Image result(output_info(steps, source.info()));
    if (remaining == 0) {
        copy_pixels(source.view(), result.view());
        return result;
    }

    Buffer input_buffer;
    Buffer output_buffer;
    const auto allocate = [&](Buffer& buffer, const ImageInfo& info) {
        buffer = backend.allocate(backend.pitch(info) * info.height);
        return ImageView{buffer.get(), backend.pitch(info), info};
    };
    ImageView input = on_host ? source.view() : allocate(input_buffer, source.info());
    if (!on_host) backend.upload(source.view(), input);
    for (const Step& step : steps) {
        if (!step.enabled) continue;
        if (stop.stop_requested()) throw Cancelled();
        const bool is_last = --remaining == 0;
        const ImageView output =
            on_host && is_last ? result.view() : allocate(output_buffer, output_info(step, input.info));
        backend.run(step, choose_variant(step, input.info, backend), input, output, stop);
        backend.finish();
        input = output;
        input_buffer = std::move(output_buffer);
    }
    if (!on_host) backend.download(input, result.view());
    return result;
}

/// Times each step on a patch of its input, and scales that to the whole.
bool cpu_ends_within(double allowed_milliseconds, ImageInfo info, std::span<const Step> steps,
                     const std::stop_token& stop) {
    constexpr double patch_pixels = 1 << 17;
    // Of each side, so that the trial is a small part of the job on a small picture too.
    constexpr double largest_factor = 0.25;
    const std::unique_ptr<Backend> cpu = cpu::open_backend();
    double milliseconds = 0;
    for (const Step& step : steps) {
        if (!step.enabled) continue;
        const double factor = std::min(largest_factor, std::sqrt(patch_pixels / static_cast<double>(info.pixels())));
        ImageInfo patch = info;
        patch.width = static_cast<int>(std::ceil(info.width * factor));
        patch.height = static_cast<int>(std::ceil(info.height * factor));
        const ImageInfo output = output_info(step, info);
        // A radius sets the cost of a pixel, so it stays; a size or a position must shrink with the picture.
        const bool keeps_size = output.width == info.width && output.height == info.height;
        const Step trial =
            keeps_size && step.filter->halo != nullptr ? with_variant(step, "auto") : miniature(step, factor);
        try {
            const Image input = make_noise(patch, 1);
            const Image result(output_info(trial, patch));
            cpu->run(trial, choose_variant(trial, patch, *cpu), input.view(), result.view(), stop);
            milliseconds += cpu->finish().back().milliseconds / (factor * factor);
        } catch (const UsageError&) {
            // A sliver at the picture's edge can miss the patch, and costs next to nothing.
        }
        if (milliseconds >= allowed_milliseconds) return false;
        info = output;
    }
    return true;
}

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
        tiled_ = open_tiled_backend(*device_, *cpu_);
    } catch (const DeviceError& error) {
        if (cuda_demanded_) throw;
        cpu_reason_ = error.what();
    }
}

Image Engine::apply(const Image& source, std::span<const Step> steps, const std::stop_token& stop) {
    check_steps(steps, source.info(), backend(), max_pixels_);
    // The kept pictures go, but the working memory serves the next picture of a batch.
    pipeline_.reset();
    last_source_.reset();
    mode_ = Mode::lean;
    Image result;
    recovering([&] { result = run_once(holder(), source, runnable(steps), stop); });
    return result;
}

void Engine::with_pipeline(const std::shared_ptr<const Image>& source,
                           const std::function<void(Pipeline&, Backend&)>& work) {
    if (last_source_.lock() != source) release_memory();
    last_source_ = source;
    recovering([&] {
        if (!pipeline_) {
            const size_t cache_bytes = std::min(holder().available_bytes() / 2, most_cache_bytes);
            pipeline_ = std::make_unique<Pipeline>(holder(), mode_ == Mode::lean ? 0 : cache_bytes);
        }
        work(*pipeline_, holder());
    });
}

std::vector<Step> Engine::runnable(std::span<const Step> steps) const {
    std::vector<Step> result(steps.begin(), steps.end());
    for (Step& step : result) {
        if (step.variant != "auto" &&
            !unavailable_reason(find_variant(*step.filter, step.variant), backend()).empty()) {
            step = with_variant(step, "auto");
        }
    }
    return result;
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
    tiled_.reset();
    device_.reset();
    mode_ = Mode::cached;
    cpu_reason_ = reason;
}

void Engine::recovering(const std::function<void()>& work) {
    while (device_) {
        try {
            return work();
        } catch (const DeviceError& error) {
            if (dynamic_cast<const OutOfDeviceMemory*>(&error) != nullptr && mode_ != Mode::tiled) {
                enter(mode_ == Mode::cached ? Mode::lean : Mode::tiled);
            } else if (cuda_demanded_) {
                throw;
            } else {
                close_device(error.what());
            }
        }
    }
    work();
}

bool cpu_is_sooner(const ImageInfo& source, std::span<const Step> steps, size_t pictures, const std::stop_token& stop) {
    constexpr double cuda_start_milliseconds = 400;
    constexpr double bus_bytes_per_millisecond = 8e6;
    const auto names_kernel = [](const Step& step) {
        return step.enabled && step.variant != "auto" &&
               find_variant(*step.filter, step.variant).processor == Processor::cuda;
    };
    if (std::ranges::any_of(steps, names_kernel)) return false;

    const auto moved_bytes = static_cast<double>(source.bytes() + output_info(steps, source).bytes());
    const double gpu_milliseconds = cuda_start_milliseconds / static_cast<double>(std::max<size_t>(pictures, 1)) +
                                    moved_bytes / bus_bytes_per_millisecond;
    // The first estimate also pays for starting the threads.
    constexpr int attempts = 2;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (cpu_ends_within(gpu_milliseconds, source, steps, stop)) return true;
    }
    return false;
}

}  // namespace warpshop
