#pragma once

#include "gpu/core/filter.h"
#include "gpu/core/image.h"

namespace warpshop {

struct LaunchTiming {
    std::string kernel;
    double milliseconds = 0;
    /// The rest is 0 where unknown: on the CPU, and inside NPP.
    int threads = 0;
    int64_t blocks = 0;
    int registers = 0;
    size_t shared_bytes = 0;
    /// Resident threads over the most that a multiprocessor holds.
    double occupancy = 0;
};

struct Timing {
    /// `cuda` for the sum of the launches' event times, `cpu` for wall time.
    Processor processor = Processor::cpu;
    double milliseconds = 0;
    std::vector<LaunchTiming> launches = {};
};

enum class CacheState { cold, hot };

/// Where pictures live and steps run. One thread uses it at a time, and it outlives its buffers.
class Backend {
public:
    virtual ~Backend() = default;

    /// The card's name, or `CPU`.
    virtual std::string name() const = 0;
    /// `auto` means `tuned` on `cuda` and `cpu` otherwise.
    virtual Processor processor() const = 0;
    /// The program has no machine code for this card, so the driver takes seconds over each filter's first run.
    virtual bool compiles_on_first_use() const { return false; }
    /// Null where the buffers are host memory.
    virtual cuda::Context* gpu() = 0;

    virtual size_t pitch(const ImageInfo& info) const = 0;
    /// Throws OutOfDeviceMemory, or Error on the host.
    virtual Buffer allocate(size_t bytes) = 0;
    virtual size_t available_bytes() const = 0;
    /// Frees the working memory that variants keep between runs.
    virtual void release_scratch() = 0;
    /// Both wait for the copy to end.
    virtual void upload(const ImageView& host, const ImageView& resident) = 0;
    virtual void download(const ImageView& resident, const ImageView& host) = 0;

    /// Starts a step between resident views, and adds one Timing. A GPU backend takes CPU variants too.
    virtual void run(const Step& step, const Variant& variant, const ImageView& input, const ImageView& output,
                     const std::stop_token& stop) = 0;
    /// Starts a plain copy between resident buffers, and adds one Timing.
    virtual void copy(const std::byte* from, std::byte* to, size_t bytes) = 0;
    /// Readies the next run for timing: empties the cache if `cold`, and keeps a GPU busy while launches are queued.
    virtual void prepare_sample(CacheState cache) = 0;
    /// Waits for all that was started, and hands over the Timings since the last call, in order.
    virtual std::vector<Timing> finish() = 0;
};

/// Why the variant cannot run on this backend at all (no GPU, no NPP), or nothing.
std::string unavailable_reason(const Variant& variant, const Backend& backend);
std::string unavailable_reason(const Variant& variant, Processor processor);
/// Resolves `auto`. Throws UsageError if the variant refuses the step or its launch shape, DeviceError if unavailable.
const Variant& choose_variant(const Step& step, const ImageInfo& input, const Backend& backend);
/// The step with another variant, or `auto`, and only as much of its launch shape as that variant takes.
Step with_variant(Step step, const std::string& variant);

}  // namespace warpshop
