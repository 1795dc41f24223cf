#include "gpu/engine/tiles.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gpu/core/error.h"
#include "gpu/cuda/device.h"

namespace warpshop {
namespace {

/// More would lock too much of the host's memory, and a launch that crosses the bus would near the watchdog.
constexpr size_t most_mapped_bytes = size_t{1} << 30U;
constexpr size_t fewest_tile_pixels = size_t{32} * 32;

/// How the tiles lie along one axis.
struct Tiling {
    int size;
    /// A tile's length with both margins.
    int tile;
    int halo;

    int stride() const { return tile >= size ? size : tile - 2 * halo; }
    /// With thinner cores, nearly all of the work would go into margins.
    bool is_worthwhile() const { return stride() >= std::max(1, tile / 4); }
    int core_length(int core) const { return std::min(stride(), size - core); }
    int start(int core) const { return std::max(core - halo, 0); }
    int length(int core) const { return std::min(core + core_length(core) + halo, size) - start(core); }
};

/// Adds a tile's times to its step's, launch by launch.
void accumulate(Timing& total, const Timing& part) {
    total.processor = part.processor;
    total.milliseconds += part.milliseconds;
    for (const LaunchTiming& launch : part.launches) {
        const auto known = std::ranges::find(total.launches, launch.kernel, &LaunchTiming::kernel);
        if (known == total.launches.end()) {
            total.launches.push_back(launch);
        } else {
            known->milliseconds += launch.milliseconds;
            known->blocks += launch.blocks;
        }
    }
}

std::vector<ImageView> inputs_of(const Job& job) {
    std::vector<ImageView> inputs{job.input};
    inputs.insert(inputs.end(), job.others.begin(), job.others.end());
    return inputs;
}

class TiledBackend final : public Backend {
public:
    TiledBackend(Backend& device, Backend& cpu) : device_(device), cpu_(cpu) {}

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
        std::optional<Timing> timing;
        if (variant.processor() == device_.processor()) {
            timing = run_in_tiles(variant, job);
            if (!timing) timing = run_mapped(variant, job);
        }
        if (!timing) {
            const bool on_cpu = variant.processor() == Processor::cpu;
            cpu_.start(on_cpu ? variant : fastest_variant(*job.step.filter, Processor::cpu), job);
            timing = cpu_.finish().back();
        }
        timings_.push_back(*timing);
    }

    void copy(const std::byte* from, std::byte* to, size_t bytes) override {
        cpu_.copy(from, to, bytes);
        timings_.push_back(cpu_.finish().back());
    }
    void prepare_sample(CacheState cache) override { cpu_.prepare_sample(cache); }
    std::vector<Timing> finish() override { return std::exchange(timings_, {}); }

private:
    /// Nothing if the device runs out of memory.
    template <class Work>
    std::optional<Timing> attempt(const Work& work) {
        device_.release_scratch();
        try {
            return work();
        } catch (const OutOfDeviceMemory&) {
            device_.finish();
            return std::nullopt;
        }
    }

    std::optional<Timing> run_in_tiles(const Variant& variant, const Job& job) {
        const ImageInfo& info = job.input.info;
        const auto halo = job.step.filter->halo != nullptr ? job.step.filter->halo(job.step, info) : std::nullopt;
        if (!halo) return std::nullopt;

        // How much working memory a variant wants is not declared, so the tiles shrink until it fits.
        device_.release_scratch();
        size_t pixel_bytes = job.output.info.pixel_bytes();
        for (const ImageView& input : inputs_of(job)) pixel_bytes += input.info.pixel_bytes();
        const size_t affordable = device_.available_bytes() / 2 / pixel_bytes;
        for (size_t pixels = affordable; pixels >= fewest_tile_pixels; pixels /= 2) {
            const size_t width =
                std::min<size_t>(info.width, std::max(static_cast<size_t>(std::sqrt(pixels)), pixels / info.height));
            const size_t height = std::min<size_t>(info.height, pixels / width);
            const Tiling across{info.width, static_cast<int>(width), *halo};
            const Tiling down{info.height, static_cast<int>(height), *halo};
            if (!across.is_worthwhile() || !down.is_worthwhile()) break;
            if (auto timing = attempt([&] { return run_tiles(variant, job, across, down); })) return timing;
        }
        return std::nullopt;
    }

    Timing run_tiles(const Variant& variant, const Job& job, const Tiling& across, const Tiling& down) {
        const auto allocate_tile = [&](const ImageInfo& info) {
            return device_.allocate(device_.pitch(with_size(info, across.tile, down.tile)) * down.tile);
        };
        const std::vector<ImageView> inputs = inputs_of(job);
        std::vector<Buffer> input_buffers;
        for (const ImageView& input : inputs) {
            input_buffers.push_back(input.data == nullptr ? nullptr : allocate_tile(input.info));
        }
        const Buffer output_buffer = allocate_tile(job.output.info);
        Timing total;
        for (int y = 0; y < down.size; y += down.stride()) {
            for (int x = 0; x < across.size; x += across.stride()) {
                if (job.stop.stop_requested()) throw Cancelled();
                const int left = across.start(x);
                const int top = down.start(y);
                const auto tile_in = [&](const Buffer& buffer, const ImageInfo& whole) {
                    return device_view(buffer, with_size(whole, across.length(x), down.length(y)));
                };
                std::vector<ImageView> tiles;
                for (size_t index = 0; index < inputs.size(); ++index) {
                    const ImageView& tile = tiles.emplace_back(tile_in(input_buffers[index], inputs[index].info));
                    if (tile.data == nullptr) continue;
                    device_.upload(part_of(inputs[index], left, top, tile.info.width, tile.info.height), tile);
                }
                const ImageView output = tile_in(output_buffer, job.output.info);
                device_.start(variant,
                              {tiles[0], output, job.step, nullptr, job.stop, std::span(tiles).subspan(1), left, top});
                accumulate(total, device_.finish().back());

                const ImageView core = part_of(job.output, x, y, across.core_length(x), down.core_length(y));
                device_.download(part_of(output, x - left, y - top, core.info.width, core.info.height), core);
            }
        }
        return total;
    }

    std::optional<Timing> run_mapped(const Variant& variant, const Job& job) {
        const size_t input_bytes = device_.pitch(job.input.info) * job.input.info.height;
        const size_t output_bytes = device_.pitch(job.output.info) * job.output.info.height;
        if (device_.gpu() == nullptr || input_bytes + output_bytes > most_mapped_bytes) return std::nullopt;
        if (job.input.data == nullptr || !job.others.empty()) return std::nullopt;
        return attempt([&] {
            const Buffer input_buffer = cuda::allocate_mapped(input_bytes);
            const Buffer output_buffer = cuda::allocate_mapped(output_bytes);
            const ImageView input = device_view(input_buffer, job.input.info);
            const ImageView output = device_view(output_buffer, job.output.info);
            copy_pixels(job.input, input);
            device_.run(job.step, variant, input, output, job.stop);
            Timing timing = device_.finish().back();
            copy_pixels(output, job.output);
            return timing;
        });
    }

    ImageView device_view(const Buffer& buffer, const ImageInfo& info) const {
        return {buffer.get(), device_.pitch(info), info};
    }

    Backend& device_;
    Backend& cpu_;
    std::vector<Timing> timings_;
};

}  // namespace

std::unique_ptr<Backend> open_tiled_backend(Backend& device, Backend& cpu) {
    return std::make_unique<TiledBackend>(device, cpu);
}

}  // namespace warpshop
