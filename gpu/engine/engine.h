#pragma once

#include "gpu/engine/pipeline.h"

namespace warpshop {

struct DeviceChoice {
    enum class Kind { automatic, cpu, cuda };
    Kind kind = Kind::automatic;
    int index = 0;
};

/// Reads `auto`, `cpu`, `cuda` or `cuda:N`. Throws UsageError.
DeviceChoice parse_device(std::string_view text);

struct EngineOptions {
    DeviceChoice device = {};
    /// Bytes of GPU memory; 0 means no cap.
    size_t memory_cap = 0;
    /// The largest result that any step may have.
    uint64_t max_pixels = default_max_pixels;
    /// Replaces cuda::open_backend, as for a queueing backend, or a test's that fails.
    std::function<std::unique_ptr<Backend>(int index, size_t memory_cap)> open_device = {};
};

/// Runs steps on the chosen device and survives its faults. Short of GPU memory it drops its caches, and then keeps
/// the pictures in host memory. After a device error it goes on with the CPU, unless CUDA was demanded. One thread uses
/// it at a time.
class Engine {
public:
    /// Starts CUDA unless the choice is `cpu`. Throws DeviceError if CUDA is demanded and cannot start.
    explicit Engine(const EngineOptions& options = {});

    /// The GPU while it works, else the CPU.
    Backend& backend() const { return device_ ? *device_ : *cpu_; }
    Processor processor() const { return backend().processor(); }
    /// Why the CPU does the work although the choice was `auto`, or nothing.
    const std::string& cpu_reason() const { return cpu_reason_; }
    /// The last source and its result did not fit in GPU memory.
    bool is_tiled() const { return mode_ == Mode::streamed; }

    /// The caches have been given up, and stay so until `release_memory` or another source.
    bool is_short_of_memory() const { return mode_ != Mode::cached; }
    uint64_t max_pixels() const { return max_pixels_; }

    /// The result of the enabled steps. A GPU keeps its buffers for the next. Throws UsageError, DeviceError or
    /// Cancelled.
    Image apply(const Image& source, const Stack& stack, const std::stop_token& stop = {});

    using Transfer = std::function<void(Backend& holder, const ImageView& resident)>;
    /// The same, for pictures that need not pass through host memory: `fill` writes the source, and `take` reads the
    /// result. They are called again after each fault that the engine recovers from. With a `part`, they get only
    /// its rectangles, and its input must hold all that its output needs.
    void apply(const ImageInfo& source, const Transfer& fill, const Stack& stack, const Transfer& take,
               const std::stop_token& stop = {}, const std::optional<Part>& part = {});

    /// Calls `work` with a pipeline that has the source, and the backend that holds its pictures; and again after each
    /// fault that the engine recovers from.
    void with_pipeline(const std::shared_ptr<const Image>& source,
                       const std::function<void(Pipeline&, Backend&)>& work);
    /// With `auto` for each variant that cannot run here. Throws UsageError.
    Plan plan(Stack stack, const ImageInfo& source) const;
    /// Frees all pictures and working memory.
    void release_memory();

    /// Called before a failed GPU is closed, by when the caller's own buffers on it must go.
    std::function<void()> before_closing_device;

private:
    enum class Mode { cached, lean, streamed };

    Backend& holder() const { return mode_ == Mode::streamed ? *streaming_ : backend(); }
    Limits limits() const;
    Pipeline& pipeline();
    void begin_single_run(const Stack& stack, const ImageInfo& source);
    void run_filled(const ImageInfo& source, const Transfer& fill, const Stack& stack, const Transfer& take,
                    const std::stop_token& stop, const std::optional<Part>& part = {});
    void enter(Mode mode);
    void close_device(const std::string& reason);
    void recovering(const std::function<void()>& work);

    bool cuda_demanded_;
    uint64_t max_pixels_;
    std::string cpu_reason_;
    Mode mode_ = Mode::cached;
    /// The pipeline serves single runs, and caches nothing.
    bool runs_once_ = false;
    std::weak_ptr<const Image> last_source_;
    std::unique_ptr<Backend> cpu_;
    std::unique_ptr<Backend> device_;
    std::unique_ptr<Backend> streaming_;
    std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace warpshop
